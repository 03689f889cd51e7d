//! `--board`.

use std::fs;

use crate::{Outcome, in_shell, run, run_in};

const NAUCK: &str = "8/8/8/3Q4/1Q6/8/8/8 w - - 0 1\n";

fn folder_with(board: impl AsRef<[u8]>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("board"), board).unwrap();
    folder
}

#[test]
fn every_command_takes_a_board_in_place_of_n() {
    let folder = folder_with(NAUCK);
    for args in ["--board board", "count --board board", "8 --board board"] {
        assert_eq!(run_in(&folder, args).result(), "2\n");
    }
    assert_eq!(run_in(&folder, "estimate --board board --format json").json()["solutions"], "2");
    assert_eq!(run_in(&folder, "list --board board").result(), run("list 8 --place b4,d5").result());
    assert_eq!(run_in(&folder, "find --board board --block a6 --format columns").result(), "4 0 7 3 1 6 2 5\n");
}

#[test]
fn a_file_and_flags_for_the_same_board_share_a_checkpoint() {
    let folder = folder_with(NAUCK);
    assert_eq!(run_in(&folder, "8 --place b4,d5 --block b1 --checkpoint run").result(), "2\n");
    let resumed = run_in(&folder, "--board board --checkpoint run --format json").json();
    assert_eq!((&resumed["resumed_tasks"], &resumed["solutions"]), (&resumed["tasks"], &"2".into()));
}

#[test]
fn a_board_that_list_prints_reads_back_in() {
    for (size, format) in
        [1, 4, 12].into_iter().flat_map(|size| ["board", "columns", "json"].map(|format| (size, format)))
    {
        let script = format!("\"$@\" {size} --limit 1 --format {format} | \"$@\" --board -");
        assert_eq!(
            Outcome::of(&mut in_shell(&script, "list")).result(),
            run(&format!("list {size} --limit 1")).result()
        );
        let several = Outcome::of(&mut in_shell(&format!("\"$@\" 6 --format {format} | \"$@\" --board -"), "list"));
        several.fails(2, "a second board");
    }
}

#[test]
fn queens_in_a_file_that_rule_out_every_solution_are_named() {
    let folder = folder_with("Q..Q\n....\n.x..\n....\n");
    let outcome = run_in(&folder, "--board board --place b2");
    assert!(outcome.err.contains("0:0 and 0:3 attack each other") && outcome.err.contains("b2 stands on a blocked"));
    assert_eq!(outcome.result(), "0\n");
}

#[test]
fn what_cannot_be_the_board_is_refused() {
    let folder = folder_with(NAUCK);
    run_in(&folder, "9 --board board").fails(2, "N is 9, but the board has 8 rows");
    run_in(&folder, "8..9 --board board").fails(2, "not a range");
    run_in(&folder, "--board board --unique").fails(2, "unique");
    run_in(&folder, "list --board board --unique").fails(2, "unique");
    run_in(&folder, "list --place a1").fails(2, "<N>");
    run_in(&folder, "--board absent").fails(1, "cannot read the board from \"absent\"");
    run_in(&folder_with("..\n.?\n"), "--board board").fails(2, "\"board\": line 2, column 2");
    run_in(&folder_with(b".\0\n\0"), "--board board").fails(2, "in UTF-8");
    Outcome::of(&mut in_shell("yes .... | \"$@\"", "--board -")).fails(2, "too much for one board");
}

#[test]
fn n_gives_a_sheet_with_empty_fields_its_size() {
    let folder = folder_with(",Q,,\n,,,\n,,,\n,,,\n");
    run_in(&folder, "--board board").fails(2, "needs its size");
    run_in(&folder, "5 --board board").fails(2, "4 wide and 4 high, but the size is 5");
    assert_eq!(run_in(&folder, "4 --board board").result(), "1\n");
    assert_eq!(run_in(&folder, "find 4 --board board --format columns").result(), "1 3 0 2\n");
}

#[test]
fn utf_16_is_read_by_its_mark() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let text: Vec<u8> = format!("\u{feff}{NAUCK}").encode_utf16().flat_map(bytes).collect();
        assert_eq!(run_in(&folder_with(text), "--board board").result(), "2\n");
    }
}

#[test]
fn what_was_read_is_said_in_one_line() {
    let folder = folder_with("1Q2/4/4/xx2");
    for command in ["count", "list", "find"] {
        let said = "read the 4x4 board, with 1 queen and 2 blocked squares, from \"board\"\n";
        assert_eq!(run_in(&folder, &format!("{command} --board board")).err, said);
        assert_eq!(run_in(&folder, &format!("{command} --board board -q")).err, "");
    }
}

#[test]
fn a_star_needs_a_meaning() {
    let folder = folder_with(".*..\n....\n....\n....");
    run_in(&folder, "--board board").fails(2, "--marks '*=open', --marks '*=queen' or");
    for (star, columns) in [("open", ""), ("Queen", "1 3 0 2\n"), ("blocked", "2 0 3 1\n")] {
        assert_eq!(run_in(&folder, &format!("list --board board --star {star} --format columns")).result(), columns);
    }
    run("4 --star open").fails(2, "--board");
}

#[test]
fn the_board_in_a_result_of_count_reads_back_in() {
    for format in ["json", "csv"] {
        let folder = folder_with(run(&format!("8 --place b4,d5 --block a6 --format {format}")).result());
        assert_eq!(run_in(&folder, "list --board board --format columns").result(), "4 0 7 3 1 6 2 5\n");
    }
}

#[test]
fn a_title_need_not_be_utf_8() {
    assert_eq!(run_in(&folder_with(b"\xc9chiquier\n1Q2/4/4/4"), "--board board").result(), "1\n");
}

/// The shell's opening of the pipe returns only once the program has opened it too, and so is waiting for the board.
#[cfg(unix)]
#[test]
fn a_signal_ends_the_wait_for_a_board() {
    let folder = tempfile::tempdir().unwrap();
    let script = "mkfifo pipe; \"$@\" & exec 3>pipe; kill $!; wait $!";
    let outcome = Outcome::of(in_shell(script, "count --board pipe").current_dir(folder.path()));
    assert_eq!((outcome.status, outcome.out.as_str()), (Some(143), ""));
}
