//! Boards to and from text.

use nqueens::{Board, Counter, Mark, SavedRun, Square};

use super::Random;

const PLAIN: &str = ".Q..\n....\n...x\n....";

#[track_caller]
fn reads_as(text: &str, expected: &str) {
    assert_is(text.parse(), text, expected);
}

#[track_caller]
fn assert_is(read: nqueens::Result<Board>, text: &str, expected: &str) {
    assert_eq!(
        read.map(|board| board.to_string()).map_err(|error| error.to_string()),
        Ok(expected.to_owned()),
        "{text:?}"
    );
}

#[test]
fn every_form_with_any_trimmings_is_the_same_board() {
    let mut board = Board::new(4).unwrap();
    board.place(Square::new(0, 1)).unwrap();
    board.block(Square::new(2, 3)).unwrap();
    assert_eq!((PLAIN.parse::<Board>().unwrap(), board.to_string().as_str()), (board.clone(), PLAIN));
    for form in [
        PLAIN,
        "-q--\n----\n---X\n----",
        "_ Q _ _\n_ _ _ _\n_ _ _ #\n_ _ _ _",
        "0100\n0000\n000#\n0000",
        "  .Q.. \n\n\t....\n   \n...x\t\n....",
        "0,1,0,0\n0,0,0,0\n0,0,0,x\n0,0,0,0",
        "0.0,1.0,0.0,0.0\n0.0,0.0,0.0,0.0\n0.0,0.0,0.0,x\n0.0,0.0,0.0,0.0",
        ",Q,,\n,,,\n,,,x\n,,,",
        ".,Q,.,.,placed first\n.,.,.,.,\n.,.,.,x,a wall\n.,.,.,.,",
        ";Q;;\n;;;\n;;;x\n;;;",
        "· ♕ · ·\n· · · ·\n· · · ×\n· · · ·",
        "[ ][Q][ ][ ]\n[ ][ ][ ][ ]\n[ ][ ][ ][x]\n[ ][ ][ ][ ]",
        "[[0. 1. 0. 0.]\n [0. 0. 0. 0.]\n [0. 0. 0. x]\n [0. 0. 0. 0.]]",
        ".Q.. # the top\n....\n...x // a wall\n....",
        "Row 1: .Q..\nRow 2: ....\nRow 3: ...x\nRow 4: ....",
        "| Zeile 0 | . | Q | . | . |\n| Zeile 1 | . | . | . | . |\n| Zeile 2 | . | . | . | x |\n| Zeile 3 | . | . | . | . |",
        "[\n  '.Q..',  # the top\n  '....',\n  '...x',  # a wall\n  '....',\n]",
        "{'titre': 'Un petit', 'plateau': ['.Q..', '....', '...x', '....']}",
        "- .Q..\n- ....\n- ...x\n- ....",
        "| **4** | . | **Q** | . | . |\n| **3** | . | . | . | . |\n| **2** | . | . | . | x |\n| **1** | . | . | . | . |",
        "\tQ\t\t\n\t\t\t\n\t\t\tx\n\t\t\t",
        "\"\",\"Q\",\"\",\"\"\n\"\",\"\",\"\",\"\"\n\"\",\"\",\"\",\"x\"\n\"\",\"\",\"\",\"\"",
        "., Q, ., .,\n., ., ., .,\n., ., ., x,\n., ., ., .,",
        ",,,\n.,Q,.,.\n.,.,.,.\n,,,\n.,.,.,x\n.,.,.,.",
        r#"[".Q..","....","...x","...."]"#,
        r#"[[".Q..","....","...x","...."]]"#,
        "[\n  '.Q..',\n  '....',\n  '...x',\n  '....',\n]",
        r#"[[0,1,0,0],[0,0,0,0],[0,0,0,"x"],[0,0,0,0]]"#,
        r#"{"n":4,"board":[".Q..","....","...x","...."]}"#,
        "{'title': 'A [small] one', 'rows': ['.Q..', '....', '...x', '....']}",
        "1Q2/4/3x/4",
        "1q2/4/3x/4 w - - 0 1",
        ".Q../..../...x/....",
    ] {
        for above in [
            "",
            "4\n",
            "4 4\n",
            "N = 4\n\n",
            "4x4\n",
            "4,,,\n",
            "Quiz\n",
            "Q2\n",
            "Page 3/3/3\n",
            "Puzzle 7, of 3/4/2021\n-------\nsize: 4\n",
            "# A comment\n",
            "[Board 1]\n",
            "a,b,c,d\n",
            "sep=,\n",
        ] {
            let text = format!("{above}{form}");
            for text in [
                format!("\u{feff}{text}\n\n"),
                text.replace('\n', "\r\n"),
                text.replace('\n', "\r"),
                format!("```\n{text}\n```"),
                text,
            ] {
                // The size and the marks are given, so that only the form can leave the board in doubt.
                assert_is(Board::parse_with_size(&text, &[("1", Mark::Queen), ("#", Mark::Blocked)], 4), &text, PLAIN);
            }
        }
    }
}

#[test]
fn a_star_means_what_it_is_said_to() {
    for (star, expected) in [(Mark::Open, "x.\nxQ"), (Mark::Queen, ".Q\n.Q"), (Mark::Blocked, ".x\n.Q")] {
        for text in [".*\n.Q", r#"[".*",".Q"]"#] {
            assert_eq!(Board::parse(text, Some(star)).unwrap().to_string(), expected);
        }
    }
    reads_as("*****\n.Q\n..\n*****", ".Q\n..");
}

#[test]
fn columns_count_from_0_or_from_1() {
    for text in ["1 3 0 2", "2 4 1 3", "4\n[2, 4, 1, 3]"] {
        reads_as(text, ".Q..\n...Q\nQ...\n..Q.");
    }
}

/// 0 and 1 are marks too.
#[test]
fn a_size_of_ones_and_noughts_is_not_a_row() {
    for size in [1, 2, 10, 11, 32] {
        let open = Board::new(size).unwrap().to_string();
        for above in [format!("{size}"), format!("{size} {size}"), format!("{size}x{size}"), format!("{size},,,")] {
            reads_as(&format!("{above}\n{}", open.replace('.', "0")), &open);
        }
        reads_as(&(vec![size.to_string(); size].join("/") + "/"), &open);
    }
    reads_as("10\n00", "Q.\n..");
    reads_as("1", "Q");
    reads_as("0,1,2,3\n0,1,0,0\n0,0,0,0\n0,0,0,x\n0,0,0,0", PLAIN);
    reads_as("0.000e+00 1.000e+00\n0.000e+00 0.000e+00", ".Q\n..");
}

#[test]
fn a_sheet_with_empty_fields_is_read_as_it_stands_once_its_size_is_known() {
    let board = "...\n.Q.\n..x";
    for text in [
        "3\n,,\n,Q,\n,,x",
        "n = 3,,\n,,\n,Q,\n,,x",
        "Grille 3x3\n;;\n;Q;\n;;x",
        "a,b,c\n,,\n,Q,\n,,x",
        "1,,,\n2,,Q,\n3,,,x",
        "| | | |\n| |Q| |\n| | |x|",
    ] {
        reads_as(text, board);
    }
    let sheet = ",,\n,Q,\n,,x";
    assert_is(Board::parse_with_size(sheet, &[], 3), sheet, board);
    for size in [2, 4] {
        let refusal = Board::parse_with_size(sheet, &[], size).unwrap_err().to_string();
        assert!(refusal.contains(&format!("3 wide and 3 high, but the size is {size}")), "{refusal}");
    }
}

#[test]
fn empty_fields_are_no_squares_of_a_board_that_marks_all_of_its_own() {
    for text in [".,Q,\nx,.,", ",,\nTitle,,\n,,\n.,Q,\nx,.,\n,,\n,,\nThe end,,\n,,", "2\n,,\n,.,Q\n,x,."] {
        reads_as(text, ".Q\nx.");
    }
}

#[test]
fn a_fault_is_named_with_its_line_and_column() {
    let wide = vec![".".repeat(33); 33].join("\n");
    for (text, expected) in [
        (".Q..\n...\n....\n....", "line 2, column 1: this row is 3 wide"),
        (".Q...\n....\n....\n....", "line 1, column 1: this row is 5 wide"),
        (".Q..\n....\n....", "line 3, column 1: the board is 4 wide and 3 high"),
        (".Q.\n...\n...\n...", "line 4, column 1: the board is 3 wide and 4 high"),
        ("Title\n.Q..\n..?.\n....\n....", "line 3, column 3: '?' is an unknown mark"),
        ("?Q..\n....\n....\n....", "line 1, column 1: '?' is an unknown mark"),
        ("?Q..\n....\n....\n....\n....", "line 1, column 1: '?' is an unknown mark"),
        ("....\n....\n....\n. . é .", "line 4, column 5: 'é' is an unknown mark"),
        ("Title\noQoo\noooo\noooo\noooo", "line 2, column 1: 'o' is an unknown mark"),
        ("Here is the board\no Q o o\no o o o\no o o o\no o o o", "line 2, column 1: 'o' is an unknown mark"),
        ("oQo\nooo\nooo\nAnswer:\nQ..\n...\n...", "line 1, column 1: a second board"),
        (".,.,.\n.,.,Queen\n.,.,.", "line 2, column 5: 'Queen' is an unknown mark"),
        ("0,0,0\n0,0.5,0\n0,0,0", "line 2, column 3: '0.5' is an unknown mark"),
        ("3\n,K,\n,,\n,,", "line 2, column 2: 'K' is a chess piece"),
        (".,.,.\n.,QQ,.\n.,.,.", "line 2, column 3: 'QQ' is more than one mark"),
        ("1Q2/4/2k1/4", "line 1, column 8: 'k' is a chess piece"),
        ("1Q2/4/5/4", "line 1, column 7: this row is 5 wide"),
        ("1Q2/4/99999999999999999999/4", "line 1, column 7: in FEN a number is a run"),
        ("[\".Q\",\n \".B\"]", "line 2, column 4: 'B' is a chess piece"),
        (r#"[".Q..","....","#, "line 1, column 1: this bracket is not closed"),
        (r#"[".Q",".."#, "line 1, column 7: this quotation mark is not closed"),
        ("[[[[[[[[[[]]]]]]]]]]", "line 1, column 9: the lists go too deep"),
        (r#"{"board":["..",".."],"queens":[[0,1]]}"#, "line 1, column 23: this key may give squares"),
        (r#"{"board":["..",".."],"walls":"a1"}"#, "line 1, column 23: this key may give squares"),
        (r#"{"n":3,"board":["..",".."]}"#, "line 1, column 6: this is not the size"),
        ("[]", "no board"),
        (".Q\n..\n\nQ.\n..", "line 4, column 1: a second board"),
        ("One\n.Q\n..\nAnd two\nQ.\n..", "line 4, column 1: a second board"),
        (".Q\n..\n\nQ..\n...\n...", "line 1, column 1: this row is 2 wide, but others are 3 wide; give one board"),
        (r#"[[".Q",".."],["Q.",".."]]"#, "line 1, column 14: a second board"),
        ("[\".Q\",\"..\"]\n[\"Q.\",\"..\"]", "line 2, column 1: a second board"),
        ("[\".Q\",\"..\"]\nQ.\n..", "line 2, column 1: a second board"),
        ("1Q/2\nQ1/2", "line 2, column 1: a second board"),
        ("1Q/2\nQ.\n..", "line 2, column 1: a second board"),
        ("1Q/2\nQ.", "line 2, column 1: this could be a row"),
        ("1 3 0 2\n2 0 3 1", "line 2, column 1: a second board"),
        ("2 4 1 5", "each number from 0 or from 1 once"),
        ("5 0 2 4 1 3", "the first number could be the size"),
        ("1\n3\n0\n2", "line 2, column 1: this gives the size as 3"),
        (".Q\n..\n3 4", "line 3, column 1: these numbers are no row"),
        (".*\n..", "line 1, column 2: '*' can be an open square, a queen or a blocked square"),
        ("+Q+\n+++\n+++", "'+' is an unknown mark"),
        ("#\n~Q~~\n~~~o\no~~~\n~o~~", "line 2, column 1: '~' is an unknown mark"),
        ("  Q\n   \n   ", "only part of a board"),
        ("####\n#Q.#\n#..#\n####", "or a frame"),
        ("Rule\n---\n.Q.\n...", "3 wide and 2 high"),
        ("1 ...\n2 .Q.\n4 ...", "line 3, column 1: this label does not follow"),
        ("3 .Q\n2 ..", "no row is labelled 0, 1 or a"),
        ("a b c\n. Q\n. .", "line 1, column 1: this gives the size as 3"),
        ("The 3x3 one\n.Q\n..", "line 1, column 1: this gives the size as 3"),
        ("Q,,\n,,\n,,", "line 1, column 1: a spreadsheet may drop or add empty rows and columns"),
        ("Title,,\n,,\nQ,,\n,,", "needs its size"),
        ("2\nQ,,\n,,", "3 wide and 2 high, but the size is 2"),
        ("5\n.Q\n..", "line 1, column 1: this gives the size as 5"),
        ("n=5\n1Q/2", "line 1, column 1: this gives the size as 5"),
        (",,\n,.,Q\n,x,.", "put the size on a line above"),
        ("3\n,,\n,.,Q\n,x,.", "two open marks, an empty field and '.'"),
        (".\0Q\0\n\0", "line 1, column 2: this is not plain text"),
        (&wide, "line 1, column 1: a board of size 33 is too large"),
        (" \n", "no board"),
        ("8", "no board"),
    ] {
        let message = text.parse::<Board>().map_or_else(|error| error.to_string(), |board| format!("read as\n{board}"));
        assert!(message.contains(expected), "{text:?}: {message}");
    }
}

#[test]
fn any_text_gives_a_message_or_a_board_that_reads_back() {
    let pieces = [
        ".", "Q", "x", "1", "0", "2", "-", ",", ",", "\n", "\n", "\n", "\t", " ", "/", "[", "]", "\"", "é", "..", "n",
        "|", "{", "#", "a",
    ];
    let mut random = Random(7);
    let mut boards = 0;
    for _ in 0..100_000 {
        let text: String = (0..random.below(12)).map(|_| pieces[random.below(pieces.len())]).collect();
        if let Some(board) = text.parse::<Board>().ok().filter(|board| board.size() > 0) {
            assert_eq!(board.to_string().parse::<Board>().unwrap(), board, "{text:?}");
            boards += 1;
        }
    }
    assert!(boards > 1000, "{boards}");
}

#[test]
fn a_board_prints_as_it_was_given_and_is_equal_by_its_open_squares() {
    for text in ["QQ.\nx..\n..Q", "xxx\n...\n...", "x.x\nxxx\nx.x", "Q", "x"] {
        reads_as(text, text);
    }
    let board: Board = PLAIN.parse().unwrap();
    assert_eq!((board.queens(), board.blocked()), (vec![Square::new(0, 1)], vec![Square::new(2, 3)]));
    assert_eq!("Q..\n...\n...".parse::<Board>().unwrap(), ".xx\nxx.\nx.x".parse().unwrap());
}

#[test]
fn a_board_from_a_checkpoint_shows_its_queens() {
    let folder = tempfile::tempdir().unwrap();
    let board = "Q.x..\n.....\n.x...\n.....\n.....".parse::<Board>().unwrap();
    let path = folder.path().join("run.ckpt");
    Counter::new().checkpoint(&path).count(&board).unwrap();
    let saved = SavedRun::open(&[path]).unwrap();
    assert_eq!((saved.board(), saved.board().to_string().as_str()), (&board, "Q....\n.....\n.x...\n.....\n....."));
}
