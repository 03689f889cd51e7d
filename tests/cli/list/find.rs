//! `find`.

use crate::run;

#[test]
fn each_format_has_the_bytes_that_list_gives() {
    for format in ["board", "columns", "json"] {
        for board in ["0", "1", "2", "3", "4", "4 --place 0:2", "4 --place a1"] {
            let [found, listed] =
                ["find", "list --limit 1"].map(|command| run(&format!("{command} {board} --format {format}")));
            assert_eq!((&found.err, found.status, &found.out), (&listed.err, Some(0), &listed.out), "{board}");
        }
    }
    assert!(run("find 3").err.contains("no solutions for n=3"));
}

#[test]
fn the_formats_agree_on_either_side_of_32() {
    for size in [32, 33, 300] {
        let columns: Vec<usize> = nqueens::find(size).unwrap().collect();
        let row = |&queen: &usize| (0..size).map(|column| if column == queen { 'Q' } else { '.' }).collect();
        let (rows, numbers): (Vec<String>, Vec<String>) =
            columns.iter().map(|queen| (row(queen), queen.to_string())).unzip();
        assert_eq!(run(&format!("find {size}")).result(), rows.join("\n") + "\n");
        assert_eq!(run(&format!("find {size} --format columns")).result(), numbers.join(" ") + "\n");
        assert_eq!(run(&format!("find {size} --format json")).result(), serde_json::to_string(&[rows]).unwrap() + "\n");
    }
}

#[test]
fn each_limit_is_stated() {
    assert_eq!(run("find 100,000 --format columns").result().split(' ').count(), 100_000);
    run("find 10000001 --format columns").fails(2, "0 to 10000000");
    run("find 4,5").fails(2, "not a whole number");
    run("find 10001").fails(2, "the limit is 10000; use --format columns");
    run("find 10001 --format json").fails(2, "use --format columns");
    run("find 33 --place 0:0").fails(2, "at most 32");
}
