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
        format!("Puzzle 1\n\n{}", joined("\t").join("\n")),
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
    assert_eq!(read(",Queen,\n,,no go\n,,", &words).unwrap(), ".Q./..x/...");
    assert_eq!(read("1,1,\n1,1,1\n,1,1", &[("1", Mark::Open), ("empty", Mark::Blocked)]).unwrap(), "..x/.../x..");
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
        (TWO_BLOCKED, ["1", "", "0"], "1s share a row", "--marks 1=open,0=blocked, --marks 1=blocked or"),
        (TWO_BLOCKED.replace("x...", ".x..").as_str(), ["0", "", "1"], "1s share a row", "--marks 1=blocked"),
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
        ("Q.../.Q../..../....", ["0", "1", ""]),
        ("Q..Q/..../..../....", [".", "Q", ""]),
        (".x.x/x.x./.x.x/x...", [".", "", "#"]),
    ] {
        for text in forms(board, marks) {
            assert_eq!(read(&text, &[]).as_deref(), Ok(board), "{text}");
        }
    }
}

#[test]
fn a_legend_with_another_meaning_is_refused() {
    let board = "x 0 0 x\n0 0 1 0\n0 0 0 0\n0 0 # 0";
    for (legend, advice) in [
        ("x = queen, . = empty", "x=queen"),
        ("Key: X queen, 0 empty", "x=queen"),
        ("// 'x' marks a queen.", "x=queen"),
        ("Queens are marked with an X.", "x=queen"),
        ("The x's are the queens", "x=queen"),
        ("queen = x, empty = 0", "x=queen"),
        ("Place the other queens (x)", "x=queen"),
        ("x -> Dame", "x=queen"),
        ("x,queen,,", "x=queen"),
        ("x: free square", "x=open"),
        ("Note: # is a dark square", "'#=open'"),
        ("# 1 = allowed, 0 = forbidden", "1=open,0=blocked"),
        ("1 means a queen may stand here; 0 means not allowed", "1=open,0=blocked"),
        ("1 for a wall", "1=blocked"),
    ] {
        for text in [format!("{legend}\n\n{board}"), format!("{board}\n\n{legend}")] {
            let refusal = read(&text, &[]).expect_err(&text);
            assert!(refusal.contains("legend") && refusal.contains(&format!("--marks {advice} or")), "{refusal}");
        }
    }
    assert!(read(r#"{"comment": "x = queen", "board": ["x.", ".."]}"#, &[]).unwrap_err().contains("legend"));
}

#[test]
fn other_words_leave_a_board_as_it_is() {
    let board = "x 0 0 x\n0 0 1 0\n0 0 0 0\n0 0 # 0";
    for words in [
        "1 = queen, x = blocked, 0 = empty",
        "queen: 1, empty: 0, wall: x",
        "x = must stay empty; 0 = no queen yet",
        "x marks a square that a queen cannot use",
        "x = attacked by a queen",
        "Puzzle 1: blocked corners",
        "Puzzle no. 1: blocked corners",
        "# Fig. 1: blocked corners",
        "# x = queens prohibited",
        "# Queens on a 4 x 4 board",
        "# queens",
        "It has 1 blocked row, and queens with x squares",
        "Queens: 0",
        "1. Blocked corners",
        "Board 1 is open at the top",
        "# for the queens club",
        "0 = a place for a queen",
    ] {
        assert_eq!(read(&format!("{words}\n{board}"), &[]).as_deref(), Ok("x..x/..Q./..../..x."), "{words}");
    }
    assert_eq!(read("X = blocked\nX .\n. .", &[]).unwrap(), "x./..");
}

#[test]
fn a_refusal_names_the_true_cause() {
    let sums = "0,1,0,0,1\n0,0,0,1,1\n1,0,0,0,1\n0,0,1,0,1\n1,1,1,1,";
    for (text, cause) in [
        (sums, "the sums of the others"),
        (&format!("{sums}4"), "the sums of the rows"),
        (",,,,\n,x,,,\n,,,,x\n,,,,\n,,x,,", "the first row and column are empty"),
        ("4\n,,,,\n,x,,,\n,,,x,\n,,,,\n,,x,,", "its edge is in doubt"),
        ("q = [2, 4, 1, 3];\n----------", "this list of columns has other text"),
        ("| | Q | | | 4\n| | | | | 3\n| | | | | 2\n| | | | | 1\nFen: 1Q2/4/4/4", "line 5, column 6: a second board"),
        ("#N/A,0,0\n0,0,0\n0,0,0", "'#N/A' is an unknown mark"),
        ("[[false, true], [false, false]]", "'false' is an unknown mark"),
        ("0 2 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0", "'2' is an unknown mark"),
    ] {
        let refusal = read(text, &[]).expect_err(text);
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(read(sums, &[("1", Mark::Queen)]).unwrap_err().contains("sums"));
}

#[test]
fn a_number_may_have_a_decimal_comma() {
    for text in ["0,00;1,00\n0,00;0,00", "0,0\t1,0\n0,0\t0,0", "\"0,00\",\"1,00\"\n\"0,00\",\"0,00\""] {
        assert_eq!(read(text, &[]).as_deref(), Ok(".Q/.."), "{text}");
    }
    assert_eq!(read(";1,00;\n;;\n;;", &[]).unwrap(), ".Q./.../...");
}
