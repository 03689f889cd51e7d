//! Random boards in random dress, whole and damaged: each reads as the board that was written, or is refused.

use nqueens::{Board, Mark};

use super::Random;

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Damage {
    None,
    Row,
    Cell,
}

/// `rows` as someone might write them, and whether that is ordinary: the open squares have a mark.
fn dressed(rows: &[String], damage: Damage, random: &mut Random) -> (String, bool) {
    let size = rows.len();
    let (left, between, right) = pick(
        random,
        &[
            ("", "", ""),
            ("", " ", ""),
            ("| ", " ", " |"),
            ("| ", " | ", " |"),
            ("│", "│", "│"),
            ("", ",", ""),
            ("", ";", ";"),
            ("", "\t", ""),
            ("", ", ", ",a note"),
        ],
    );
    let is_table = !between.trim_matches(' ').is_empty();
    let open = pick(random, &[".", "·", "-", "_", "0", if is_table { "" } else { "." }]);
    let queen = pick(random, &["Q", "q", "1", "♛"]);
    let blocked = pick(random, &["x", "X", "#"]);
    let mark = |mark| {
        if mark == 'Q' {
            queen
        } else if mark == 'x' {
            blocked
        } else {
            open
        }
    };
    let mut cells: Vec<Vec<&str>> = rows.iter().map(|row| row.chars().map(mark).collect()).collect();
    if damage == Damage::Cell {
        cells[random.below(size)].remove(random.below(size));
    }

    // A label stands in a cell of its own, or before the row.
    let labels = random.below(6);
    let gap = if is_table { between } else { " " };
    let label =
        |row: usize| [row, row + 1, size - row].get(labels).map_or(String::new(), |label| format!("{label}{gap}"));
    let line = |(row, cells): (usize, &Vec<&str>)| format!("{left}{}{}{right}", label(row), cells.join(between));
    let mut lines: Vec<String> = cells.iter().enumerate().map(line).collect();
    if damage == Damage::Row {
        lines.remove(random.below(size));
    }
    if !left.is_empty() && random.below(2) == 0 {
        let rule = format!("+{}", "---+".repeat(size));
        lines = lines.into_iter().flat_map(|line| [rule.clone(), line]).chain([rule.clone()]).collect();
    }
    if random.below(3) == 0 {
        let letters: Vec<String> = ('a'..='z').take(size).map(String::from).collect();
        lines.insert(0, format!("{left}{}{}", if labels < 3 { gap } else { "" }, letters.join(between)));
    }
    let titles = [
        String::new(),
        size.to_string(),
        format!("A puzzle of {size}x{size}"),
        "# From the club, 3/4/2021".to_owned(),
        format!("Puzzle 12\n{}", "=".repeat(size)),
        format!("My puzzle{}", between.repeat(size - 1)),
        format!("My puzzle{0}\n{0}", between.repeat(size - 1).replace(['|', '│'], "")),
    ];
    lines.insert(0, titles[random.below(titles.len())].clone());
    lines.push(pick(random, &["", "", "Good luck!", "// The end"]).to_owned());
    (lines.join("\n").replace('\n', pick(random, &["\n", "\r\n"])), !open.is_empty())
}

#[test]
fn a_board_in_any_dress_is_itself_or_is_refused() {
    let mut random = Random(21);
    let mut read = 0;
    for _ in 0..6000 {
        let size = 4 + random.below(10);
        let sparseness = 4 + random.below(40);
        let mut mark = || ['Q', 'x', 'x'].get(random.below(sparseness)).copied().unwrap_or('.');
        let rows: Vec<String> = (0..size).map(|_| (0..size).map(|_| mark()).collect()).collect();
        let damage = pick(&mut random, &[Damage::None, Damage::None, Damage::Row, Damage::Cell]);
        let (text, is_ordinary) = dressed(&rows, damage, &mut random);
        // The marks are named, so that only the dress can leave the board in doubt.
        match Board::parse_with_marks(&text, &[("1", Mark::Queen), ("x", Mark::Blocked), ("#", Mark::Blocked)]) {
            Ok(board) => {
                assert_eq!(board.to_string(), rows.join("\n"), "{damage:?}\n{text}");
                read += 1;
            }
            Err(error) => assert!(damage != Damage::None || !is_ordinary, "{error}\n{text}"),
        }
    }
    assert!(read > 2700, "{read}");
}
