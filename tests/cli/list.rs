//! `list`, and with it `find` and the options that describe a board.

mod files;
mod find;
mod marks;

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::{Outcome, command, run};

#[test]
fn each_format_has_its_exact_bytes() {
    assert_eq!(run("list 4").result(), ".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n");
    assert_eq!(run("list 4 --format columns").result(), "1 3 0 2\n2 0 3 1\n");
    let json = r#"[[".Q..","...Q","Q...","..Q."],["..Q.","Q...","...Q",".Q.."]]"#;
    assert_eq!(run("list 4 --format json").result(), format!("{json}\n"));
    assert_eq!(run("list 0 --format json").result(), "[[]]\n");
    assert_eq!(run("list 12 --format columns --limit 1").result(), "0 2 4 7 9 11 5 10 1 6 8 3\n");
}

#[test]
fn naucks_puzzle_has_its_two_boards() {
    assert_eq!(run("list 8 --place b4,d5 --format columns").result(), "4 0 7 3 1 6 2 5\n4 6 0 3 1 7 5 2\n");
}

#[test]
fn squares_are_taken_as_people_type_them() {
    let list = |option: &str, cells: &str| Outcome::of(command("list 8 --format columns").args([option, cells]));
    let nauck = list("--place", "4:1,3:3").result();
    for cells in [
        "Qb4,Qd5",
        "qB4 Q d5",
        "(4,1),(3,3)",
        "(4, 1) (3, 3)",
        "(4,1)(3,3)",
        "[(4, 1), (3, 3)]",
        "[[4,1],[3,3]]",
        "b4; d5;",
        "['b4', 'd5']",
        "4 : 1, d 5",
        "Q(4,1),d5-d5",
    ] {
        assert_eq!(list("--place", cells).result(), nauck, "{cells}");
    }
    for (ranges, squares) in [
        ("a1-a4", "a1,a2,a3,a4"),
        ("A4 - A1", "a1,a2,a3,a4"),
        ("c8..e8,h1", "c8,d8,e8,h1"),
        ("0:2-0:4 (7,7)-(6,7)", "c8,d8,e8,h1,h2"),
        ("a1-h8", "a1,b2,c3,d4,e5,f6,g7,h8"),
        ("d1–a4", "d1,c2,b3,a4"),
    ] {
        assert_eq!(list("--block", ranges).result(), list("--block", squares).result(), "{ranges}");
    }
    for (cells, words) in [
        ("a1-c3", "a line or a rectangle"),
        ("a1-b3", "a line or a rectangle"),
        ("a1-a9", "a9 is off the 8x8 board"),
        ("a1-", "cannot read"),
        ("1,2", "cannot read"),
        ("(1,2,3)", "cannot read"),
        ("(8,8)", "(8,8) is off the 8x8 board"),
        ("(-1,2)", "cannot read"),
        ("Kb4", "cannot read"),
    ] {
        list("--block", cells).fails(2, words);
    }
}

#[test]
fn no_solutions_is_an_empty_result_and_a_note() {
    for (args, expected) in [("list 3", ""), ("list 2 --format json", "[]\n")] {
        let outcome = run(args);
        assert!(outcome.err.contains("no solutions"));
        assert_eq!(outcome.result(), expected);
    }
}

#[test]
fn a_limit_stops_an_endless_listing_with_valid_json() {
    for limit in [0, 1, 1500] {
        assert_eq!(run(&format!("list 21 --format json --limit {limit}")).json().as_array().unwrap().len(), limit);
    }
}

#[test]
fn a_search_with_no_end_in_sight_shows_a_sign_of_life() {
    let is_blocked = |&(row, column): &(i32, i32)| (row + column) % 3 == 2 || (row - column) % 4 == 0;
    let squares = (0..32 * 32).map(|at| (at / 32, at % 32)).filter(is_blocked);
    let blocked: String = squares.map(|(row, column)| format!("{row}:{column},")).collect();
    for name in ["find", "list"] {
        let mut search = command(&format!("{name} 32 --block {blocked} --progress always"));
        let mut child = search.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(child.stderr.take().unwrap()).lines().next();
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(first.unwrap().unwrap().starts_with("progress: searching, 0 boards found"));
    }
}

#[test]
fn a_bad_value_is_echoed_as_mere_text() {
    for option in ["--memory=", "--shard=", "--format=", "--no-such"] {
        let outcome = Outcome::of(command("count 4").arg(format!("{option}a\rb\u{9b}c\u{202e}d\u{1b}[2Je")));
        assert!(!outcome.err.contains(['\r', '\u{9b}', '\u{202e}', '\u{1b}']), "{outcome:?}");
        outcome.fails(2, r"a\rb\u{9b}c\u{202e}d\u{1b}[2");
    }
}

#[test]
fn a_closed_pipe_ends_an_endless_listing_quietly() {
    let mut child = command("list 24").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((first, output.status.code(), output.stderr), (format!("Q{}", ".".repeat(23)), Some(0), Vec::new()));
}
