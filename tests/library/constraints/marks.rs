//! Marks that the user names, and boards whose marks have a second reading.

use nqueens::{Board, Mark};

const ONE_QUEEN: &str = ".Q../..../..../....";
const SOLUTION: &str = ".Q../...Q/Q.../..Q.";
const TWO_BLOCKED: &str = "..../.x../..../x...";

/// The rows of the board between slashes, or the refusal.
fn read(text: &str, marks: &[(&str, Mark)]) -> Result<String, String> {
    let board = Board::parse_with_marks(text, marks).map_err(|error| error.to_string())?;
    Ok(board.to_string().replace('\n', "/"))
}

/// `board` in several forms, with the marks `[open, queen, blocked]`.
fn forms(board: &str, [open, queen, blocked]: [&str; 3]) -> Vec<String> {
    let cell = |char| match char {
        'Q' => queen,
        'x' => blocked,
        _ => open,
    };
    let rows: Vec<Vec<&str>> = board.split('/').map(|row| row.chars().map(cell).collect()).collect();
    let joined = |between| rows.iter().map(|row| row.join(between)).collect::<Vec<_>>();
    let labelled: Vec<String> = (1..).zip(joined(" | ")).map(|(label, row)| format!("{label} | {row} |")).collect();
    vec![
        joined(" ").join("\n"),
        joined(",").join("\r\n"),
        format!("a\tb\tc\td{}\n\n{}", if rows.len() > 4 { "\te" } else { "" }, joined("\t").join("\n")),
        format!("\"{}\"", joined("\";\"").join("\"\n\"")),
        labelled.join("\n"),
        format!("{rows:?}"),
        format!("{{\"board\": {rows:?}}}"),
    ]
}

#[test]
fn any_marks_can_be_named_in_any_form() {
    let board = ".Q.../...../x..../...x./.....";
    for marks in [
        ["o", "X", "*"],
        ["1", "2", "0"],
        ["#", "W", "-"],
        ["+", "@", "~"],
        ["x", "q", "."],
        ["FALSE", "TRUE", "wall"],
        ["⬜", "👑", "⬛"],
        ["0", "1", "-1"],
    ] {
        let named: Vec<_> = marks.into_iter().zip([Mark::Open, Mark::Queen, Mark::Blocked]).collect();
        for text in forms(board, marks) {
            assert_eq!(read(&text, &named).as_deref(), Ok(board), "{text}");
        }
    }
    let words = [("queen", Mark::Queen), ("no go", Mark::Blocked)];
    assert_eq!(read("3\n,Queen,\n,,no go\n,,", &words).unwrap(), ".Q./..x/...");
    assert_eq!(read("3\n1,1,\n1,1,1\n,1,1", &[("1", Mark::Open), ("empty", Mark::Blocked)]).unwrap(), "..x/.../x..");
}

#[test]
fn letter_case_counts_only_where_the_board_uses_both() {
    assert_eq!(read(". X\n. .", &[("x", Mark::Queen)]).unwrap(), ".Q/..");
    assert_eq!(read(". X\nx .", &[("X", Mark::Queen)]).unwrap(), ".Q/x.");
    let refusal = read("X . .\n. . x\n. . .", &[("X", Mark::Queen)]).unwrap_err();
    assert!(refusal.contains("--marks X=queen,x=queen or --marks X=queen,x=blocked"), "{refusal}");
    assert_eq!(read("o O\nQ o", &[("o", Mark::Open)]).unwrap(), "../Q.");
}

#[test]
fn a_likely_second_reading_is_refused_in_any_form() {
    let shaded = ".x.x/xQx./.x.x/x.x.";
    for (board, marks, cause, advice) in [
        (ONE_QUEEN, [".", "X", ""], "every X could be a queen", "--marks X=queen or --marks X=blocked"),
        (SOLUTION, [".", "x", ""], "a whole solution", "--marks x=queen or --marks x=blocked"),
        (SOLUTION, ["0", "X", ""], "a whole solution", "--marks X=queen or --marks X=blocked"),
        (TWO_BLOCKED, ["1", "", "0"], "1s attack each other", "--marks 1=open,0=blocked, --marks 1=blocked or"),
        (TWO_BLOCKED.replace("x...", ".x..").as_str(), ["0", "", "1"], "1s attack each other", "--marks 1=blocked"),
        ("Q.../.Q../..../....", ["0", "1", ""], "1s attack each other", "--marks 1=blocked"),
        (ONE_QUEEN, [".", "0", ""], "two open marks, '.' and '0'", "--marks 0=open, --marks 0=queen or"),
        (TWO_BLOCKED, ["0", "", "-"], "two open marks, '0' and '-'", "--marks -=blocked"),
        (shaded, [".", "Q", "#"], "chequered", "--marks '#=open' or --marks '#=blocked'"),
        (".x.x/x.Q./.x.x/x.x.", ["_", "q", "x"], "chequered", "--marks x=open or --marks x=blocked"),
        (ONE_QUEEN, ["x", "Q", ""], "no open square", "--marks x=open or --marks x=blocked"),
        (ONE_QUEEN, ["#", "Q", ""], "no open square", "--marks '#=open' or --marks '#=blocked'"),
        (ONE_QUEEN, ["O", "Q", ""], "'O' is an unknown mark", "--marks O=open, --marks O=queen or"),
    ] {
        for text in forms(board, marks) {
            let refusal = read(&text, &[]).expect_err(&text);
            assert!(refusal.contains(cause) && refusal.contains(advice), "{text}\n{refusal}");
        }
    }
}

#[test]
fn marks_with_no_likely_second_reading_keep_their_defaults() {
    for (board, marks) in [
        (TWO_BLOCKED, [".", "", "x"]),
        (TWO_BLOCKED, ["0", "", "#"]),
        ("x..x/..../..../....", [".", "", "X"]),
        (".Q../..../..../x...", [".", "Q", "X"]),
        ("Q.../..Q./..../....", ["0", "1", ""]),
        ("Q..Q/..../..../....", [".", "Q", ""]),
        (".x.x/x.x./.x.x/x...", [".", "", "#"]),
    ] {
        for text in forms(board, marks) {
            assert_eq!(read(&text, &[]).as_deref(), Ok(board), "{text}");
        }
    }
}

/// `board` with `words` in each place where people put text.
fn with_text(board: &str, words: &str) -> Vec<String> {
    let rows = Vec::from_iter(board.split('/'));
    let grid = rows.join("\n");
    let sheet = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.chars().map(String::from)).join(",")));
    vec![
        format!("{words}\n{grid}"),
        format!("```text\n{grid}\n```\n\n{words}"),
        format!("{}\n// {words}\n{}", rows[0], rows[1..].join("\n")),
        format!("{grid} // {words}"),
        format!("{},{}", sheet.join("\n"), words.replace(',', "")),
        format!("{rows:?} {words}"),
        format!("{{\"note\": {words:?}, \"board\": {rows:?}}}"),
    ]
}

#[test]
fn a_mark_that_the_text_has_as_a_word_must_be_named() {
    for (words, mark) in [
        ("x = dama", "x"),
        ("Les reines sont notées X.", "x"),
        ("The x's are the queens", "x"),
        ("x表示皇后", "x"),
        ("ферзь (x)", "x"),
        ("x = blocked by a queen", "x"),
        ("Not x = blocked", "x"),
        ("Dark squares are `#`", "#"),
        ("Puzzle 1: blocked corners", "1"),
        ("**1** = obstacle", "1"),
    ] {
        for text in with_text("x00x/0010/Q000/00##", words) {
            let refusal = read(&text, &[]).expect_err(&text);
            assert!(refusal.contains(&format!("this text has '{mark}' as a word")), "{text}\n{refusal}");
            assert_eq!(read(&text, &[(mark, Mark::Open)]).map(|board| board.len()), Ok(19), "{text}");
        }
    }
}

#[test]
fn with_any_text_and_no_q_marks_that_could_be_queens_must_be_named() {
    for (board, mark) in [(".x../..../x.../....", "x"), ("0100/0000/1000/0000", "1"), (".#../..../#.../....", "#")] {
        for text in ["Two are placed", "Hindernisse", "已放置两个皇后"].iter().flat_map(|words| with_text(board, words))
        {
            let refusal = read(&text, &[]).expect_err(&text);
            assert!(refusal.contains("the board has no Q"), "{text}\n{refusal}");
            assert_eq!(read(&text, &[(mark, Mark::Queen)]).unwrap(), ".Q../..../Q.../....");
        }
    }
    for text in ["walls = [[0,1,0],\n[0,0,0],\n[0,0,0]]", r#"{"walls": ["010", "000", "000"]}"#, "Damen: 1x1/3/3/"] {
        assert!(read(text, &[]).expect_err(text).contains("the board has no Q"));
    }
}

#[test]
fn other_text_leaves_a_board_as_it_is() {
    for (board, words, expected) in [
        (".Q../..../x.../....", "Six boxes on a 4 x 4 board", ".Q../..../x.../...."),
        ("xx../..../..../....", "Puzzle for Friday", "xx../..../..../...."),
        ("0100/0001/1000/0010", "Solution 1 of two", SOLUTION),
        (".Q../..../..../....", "Q is a queen and . is free", ONE_QUEEN),
        ("..../.X../..../X...", "Key: **x** = Blocked.", TWO_BLOCKED),
        ("0100/0000/0000/0000", "- `1` = queen", ONE_QUEEN),
    ] {
        for text in with_text(board, words) {
            assert_eq!(read(&text, &[]).as_deref(), Ok(expected), "{text}");
        }
    }
}

#[test]
fn labels_frames_the_size_and_the_heading_are_no_text() {
    let heading = "the 4x4 board, with 0 queens and 1 blocked square:";
    for above in ["4", "n = 4", "4 x 4", "a b c d", "1 2 3 4", "+----+", "```text", heading] {
        assert_eq!(read(&format!("{above}\n{}", TWO_BLOCKED.replace('/', "\n")), &[]).as_deref(), Ok(TWO_BLOCKED));
    }
    assert_eq!(read("4/1x2/4/x3 w - - 0 1", &[]).as_deref(), Ok(TWO_BLOCKED));
    assert!(read("Finish the 4x4 board, with two queens placed\n..../.x../..../x...", &[]).is_err());
}

#[test]
fn a_declaration_never_changes_a_default() {
    for (words, advice) in [("x = queen", "--marks x=queen or"), (". = blocked", "--marks .=blocked")] {
        for text in with_text(".x../..../Q.../....", words) {
            let refusal = read(&text, &[]).expect_err(&text);
            assert!(refusal.contains("another meaning than its usual one") && refusal.contains(advice), "{refusal}");
        }
    }
}

#[test]
fn the_rarer_of_two_open_marks_must_be_named_unless_the_other_is_shading() {
    assert!(read(".0./.../...", &[(".", Mark::Open)]).is_err());
    assert_eq!(read(". 0\n. .", &[("0", Mark::Open)]).unwrap(), "../..");
    assert_eq!(read("#Q#.\n.#.#\n#.#.\n.#.#", &[("#", Mark::Open)]).unwrap(), ONE_QUEEN);
}

#[test]
fn a_refusal_names_the_true_cause_and_no_marks_where_none_would_help() {
    let sums = "0,1,0,0,1\n0,0,0,1,1\n1,0,0,0,1\n0,0,1,0,1\n1,1,1,1,";
    for (text, cause) in [
        (format!("5\n{sums}").as_str(), "line 2, column 1: the last column is the sums of the rows"),
        (&format!("{sums}4"), "the sums of the rows"),
        (",,,,\n,x,,,\n,,,,x\n,,,,\n,,x,,", "needs its size"),
        ("4\n,,,,\n,x,,,\n,,,x,\n,,,,\n,,x,,", "5 wide and 5 high, but the size is 4"),
        ("q = [2, 4, 1, 3];\n----------", "columns alone on their line"),
        ("| | Q | | | 4\n| | | | | 3\n| | | | | 2\n| | | | | 1\nFen: 1Q2/4/4/4", "line 5, column 6: a second board"),
        ("?Q..\n....\n....\n....\n....", "line 1, column 1: '?' is an unknown mark"),
        (". . .\n. . . <- here\n. . .", "line 2"),
    ] {
        let refusal = read(text, &[]).expect_err(text);
        assert!(refusal.contains(cause) && !refusal.contains("--marks"), "{refusal}");
    }
}

#[test]
fn advice_names_every_mark_that_the_board_needs() {
    for (text, advice) in [
        ("⬜👑⬜\n⬜⬜⬛\n⬜⬜⬜", "--marks '⬜=open,👑=queen,⬛=blocked'"),
        ("[[false, true], [false, false]]", "--marks false=open,true=queen"),
        ("[[0, -1], [0, 0]]", "--marks -1=blocked"),
        ("#N/A,0,0\n0,0,0\n0,0,0", "--marks '#N/A=open'"),
        ("0 2 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0", "--marks 2=queen"),
    ] {
        let refusal = read(text, &[]).expect_err(text);
        assert!(refusal.contains(advice), "{refusal}");
    }
}

#[test]
fn a_number_may_have_a_decimal_comma() {
    for text in ["0,00;1,00\n0,00;0,00", "0,0\t1,0\n0,0\t0,0", "\"0,00\",\"1,00\"\n\"0,00\",\"0,00\""] {
        assert_eq!(read(text, &[]).as_deref(), Ok(".Q/.."), "{text}");
    }
    assert_eq!(read("3\n;1,00;\n;;\n;;", &[]).unwrap(), ".Q./.../...");
}
