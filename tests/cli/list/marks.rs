//! `--marks`, the advice to use it, and the printed boards that never need it.

use std::fs;

use nqueens::{Board, Square};

use crate::{Outcome, command, in_shell, run, run_in};

fn folder_with(board: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("board"), board).unwrap();
    folder
}

const CROSS: &str = ". X . .\n. . . .\n. . . .\n. . . .\n";

#[test]
fn every_command_that_reads_a_board_takes_marks() {
    let folder = folder_with(CROSS);
    assert_eq!(run_in(&folder, "--board board --marks X=queen").result(), "1\n");
    assert_eq!(run_in(&folder, "estimate --board board --marks X=queen --format json").json()["solutions"], "1");
    for name in ["list", "find"] {
        let columns = |marks| run_in(&folder, &format!("{name} --board board --format columns --marks {marks}"));
        assert_eq!(columns("X=queen").result(), "1 3 0 2\n");
        assert_eq!(columns("X=blocked").result(), "2 0 3 1\n");
    }
}

#[test]
fn marks_are_taken_as_people_type_them_or_refused_with_the_cause() {
    let folder = folder_with(CROSS);
    let list =
        |marks| Outcome::of(command("list --board board --format columns --marks").arg(marks).current_dir(&folder));
    for marks in ["x=QUEEN", " X = Queen , . = open, ", "'X'=queen;==open", "-=blocked,X=queen,X=queen"] {
        assert_eq!(list(marks).result(), "1 3 0 2\n");
    }
    for (marks, cause) in [
        ("", "no mark is named"),
        ("X", "has no meaning"),
        ("=queen", "has no mark"),
        ("X=king", "open, queen or blocked"),
        ("X=queen O=open", "more than one ="),
        ("X=queen,X=open", "two meanings"),
        ("|=queen", "cannot be a mark"),
    ] {
        list(marks).fails(2, cause);
    }
    run_in(&folder, "--board board --marks *=queen --star open").fails(2, "two meanings");
    run("4 --marks X=queen").fails(2, "--board");
}

/// Each case has the count for every reading that the refusal offers, in its order.
#[test]
fn the_advice_of_a_refusal_can_be_pasted_into_a_shell() {
    for (board, given, counts) in [
        ("5\n,X,,,\n,,,,\n,,,,\n,,,,\n,,,,", "", &["2", "8"][..]),
        (". X . .\n. . . x\n. . . .\n. . . .", "", &["1", "1"]),
        ("4\n,x,,\n,,,x\nx,,,\n,,x,", "", &["1", "1"]),
        (". # . #\n# . # .\n. # . #\n# . # .", "", &["2", "0"]),
        ("x Q x x\nx x x x\nx x x x\nx x x x", "", &["1", "0"]),
        ("1 0 1 1\n1 1 1 1\n1 1 1 1\n1 1 1 1", "", &["1", "0", "0"]),
        ("1 = wall\n1 0 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0", "", &["2", "0", "2"]),
        ("$ . . .\n. . . .\n. . . .\n. . . .", "", &["2", "0", "2"]),
        ("it's . . .\n. . . .\n. . . .\n. . . .", "", &["2", "0", "2"]),
        (". 0 . .\n. . . .\n. . . .\n. . . .", "", &["2", "1", "1"]),
        ("no,no,no,no\nno,no,no,yes\nno,no,no,no\nno,no,no,no", "--marks no=open", &["1", "1", "2"]),
    ] {
        let folder = folder_with(board);
        let refusal = run_in(&folder, &format!("--board board {given}")).err;
        let follow = |advice: &str| {
            let marks = advice.split_whitespace().next().unwrap().trim_end_matches(',');
            let mut shell = in_shell(&format!("\"$@\" --marks {marks}"), "--board board");
            Outcome::of(shell.current_dir(&folder)).result().trim().to_owned()
        };
        assert_eq!(refusal.split("--marks ").skip(1).map(follow).collect::<Vec<_>>(), counts, "{refusal}");
    }
}

/// The boards of `size` that would be in doubt in any other form, and seeded random ones.
fn awkward_boards(size: usize, seed: &mut u64) -> Vec<Board> {
    let mut below = |bound: usize| {
        *seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (*seed >> 33) as usize % bound
    };
    let all: Vec<Square> = (0..size * size).map(|index| Square::new(index / size, index % size)).collect();
    let dark: Vec<Square> = all.iter().copied().filter(|square| (square.row + square.column) % 2 == 0).collect();
    let columns = nqueens::find(size).into_iter().flatten();
    let solution: Vec<Square> = columns.enumerate().map(|(row, column)| Square::new(row, column)).collect();
    let random: Vec<Square> = (0..size + 2).map(|_| all[below(all.len())]).collect();
    let cases: [(&[Square], &[Square]); 7] = [
        (&[], &all),
        (&all, &[]),
        (&[], &dark),
        (&[], &solution),
        (&solution, &[]),
        (&random[..1], &random[1..]),
        (&random[2..], &random[..3]),
    ];
    let board = |(placed, blocked): (&[Square], &[Square])| {
        let mut board = Board::new(size).unwrap();
        placed.iter().for_each(|&square| board.place(square).unwrap());
        blocked.iter().for_each(|&square| board.block(square).unwrap());
        board
    };
    cases.into_iter().map(board).filter(|board| !board.queens().is_empty() || !board.blocked().is_empty()).collect()
}

#[test]
fn every_printed_form_reads_back_as_printed() {
    let mut seed = 25;
    for size in 1..=8 {
        for board in awkward_boards(size, &mut seed) {
            let grid = board.to_string();
            let folder = folder_with(&grid);
            let mut printed = vec![grid.clone()];
            if !board.is_whole() {
                let json = run_in(&folder, "--board board --format json").result();
                printed.push(serde_json::from_str::<serde_json::Value>(&json).unwrap()["board"].to_string());
                printed.push(json);
                printed.push(run_in(&folder, "--board board --format csv").result());
            }
            if size > 1 && board.queens().len() == size && board.find().is_some() {
                for format in ["board", "columns", "json"] {
                    printed.push(run_in(&folder, &format!("list --board board --format {format}")).result());
                }
            }
            for text in printed {
                assert_eq!(text.parse::<Board>().expect(&text).to_string(), grid, "{text}");
            }
        }
    }
}
