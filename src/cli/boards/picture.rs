//! A board with its rows and columns named both ways, so that a person can see that it is the one they meant.

use nqueens::Board;

pub fn draw(board: &Board) -> String {
    let grid = board.to_string();
    let size = board.size();
    let spaced = |marks: &mut dyn Iterator<Item = char>| marks.flat_map(|mark| [' ', mark]).collect::<String>();
    let digits = |place: usize| spaced(&mut (0..size).filter_map(|column| format!("{column:2}").chars().nth(place)));
    let mut lines = vec![board.heading() + ":"];
    lines.extend((usize::from(size <= 10)..2).map(|place| format!("   {}", digits(place))));
    for (row, marks) in grid.lines().enumerate() {
        lines.push(format!("{row:2} {}  {}", spaced(&mut marks.chars()), size - row));
    }
    lines.push(format!("   {}", spaced(&mut ('a'..='z').take(size))));
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn rows_and_columns_are_named_both_ways() {
        let expected = [
            "the 4x4 board, with 1 queen and 2 blocked squares:",
            "    0 1 2 3",
            " 0  . Q . .  4",
            " 1  . x . .  3",
            " 2  . . . .  2",
            " 3  x . . .  1",
            "    a b c d",
        ];
        assert_eq!(super::draw(&"1Q2/1x2/4/x3".parse().unwrap()), expected.join("\n"));
        let wide = super::draw(&nqueens::Board::new(12).unwrap());
        assert!(wide.contains(":\n                        1 1\n    0 1 2 3 4 5 6 7 8 9 0 1\n 0  ."), "{wide}");
    }

    #[test]
    fn a_picture_reads_back_and_is_refused_without_one_of_its_rows() {
        for (size, marks) in (1..=32).flat_map(|size| [".", "x", "Q", ".x", ".Q...x....."].map(|marks| (size, marks))) {
            let mut marks = marks.chars().cycle();
            let grid = Vec::from_iter((0..size).map(|_| String::from_iter(marks.by_ref().take(size)))).join("\n");
            let picture = super::draw(&grid.parse().unwrap());
            assert_eq!(picture.parse::<nqueens::Board>().expect(&picture).to_string(), grid);
            let mut lines: Vec<&str> = picture.lines().collect();
            lines.remove(lines.len() - 2);
            assert!(size == 1 || lines.join("\n").parse::<nqueens::Board>().is_err(), "{picture}");
        }
    }
}
