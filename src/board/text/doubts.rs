//! Boards whose marks have a likely second reading. Each is refused, with the `--marks` for every reading.
//!
//! Only a default is ever in doubt. A mark is settled once the user has named it, or a legend confirms its default.

use std::collections::HashSet;

use super::legend::{self, Entry};
use super::marks::{Choice, Marks, same_letters};
use super::{Fault, Mark, Reading, Row, different_cells};
use crate::Square;

/// A smaller board has too few squares to show a pattern.
const LEAST_PATTERN: usize = 4;

struct Cell<'a> {
    square: Square,
    text: &'a str,
    meaning: Mark,
}

/// A square board in known marks, as it is written.
struct Written<'a, 'm> {
    size: usize,
    /// Row by row.
    cells: Vec<Cell<'a>>,
    /// The different texts of the cells.
    texts: Vec<&'a str>,
    legend: Vec<Entry<'a>>,
    marks: &'m Marks,
}

struct Doubt<'a> {
    /// A place in the text, if there is a better one than the first row.
    at: Option<&'a str>,
    cause: String,
    choices: Vec<Choice<'a>>,
}

/// Refuses `rows`, a square of known marks in `text`, if their author may well have meant another board.
pub(super) fn check<'a>(text: &'a str, rows: &[Row<'a>], marks: &Marks) -> Reading<'a, ()> {
    if rows.is_empty() || is_as_printed(text, rows) {
        return Ok(());
    }
    let board = Written::new(text, rows, marks);
    let doubts = [
        Written::sums,
        Written::other_legend,
        Written::other_case,
        Written::crowded_ones,
        Written::no_open_square,
        Written::chequered,
        Written::crosses_as_queens,
    ];
    match doubts.iter().find_map(|doubt| doubt(&board)) {
        Some(Doubt { at, cause, choices }) => {
            let choices: Vec<Choice> = choices.into_iter().flat_map(|choice| board.in_both_cases(choice)).collect();
            Err(Fault(at.unwrap_or(rows[0].at), format!("{cause}; say what is meant with {}", marks.advice(&choices))))
        }
        None => Ok(()),
    }
}

/// Whether `rows` are too wide for a square by one column, which adds up the others.
pub(super) fn ends_in_sums(rows: &[Row], marks: &Marks) -> bool {
    let size = rows.len();
    let adds_up = |row: &Row| row.cells.len() == size + 1 && is_sum(row.cells[size], &row.cells[..size], marks);
    rows.iter().all(adds_up) && rows.iter().filter(|row| row.cells[size] == "1").count() > 1
}

/// Whether `sum` is the number of `cells` that are not open.
fn is_sum(sum: &str, cells: &[&str], marks: &Marks) -> bool {
    sum.parse() == Ok(cells.iter().filter(|cell| !marks.is_open(cell)).count())
}

/// Whether `text` is in a form that this program prints, where the marks always have their defaults.
fn is_as_printed(text: &str, rows: &[Row]) -> bool {
    if !rows.iter().flat_map(|row| &row.cells).all(|&cell| matches!(cell, "." | "Q" | "x")) {
        return false;
    }
    let size = rows.len();
    let rows: Vec<String> = rows.iter().map(|row| row.cells.concat()).collect();
    let json = format!("[\"{}\"]", rows.join("\",\""));
    let unspaced: String = text.split_whitespace().collect();
    let is_bare = text.trim() == rows.join("\n") || [rows.join("/"), format!("[{json}]"), json].contains(&unspaced);
    let is_picture = text.contains(&format!("the {size}x{size} board, with "));
    is_bare || is_picture || super::RESULT_FIELDS.iter().all(|field| text.contains(field))
}

impl<'a, 'm> Written<'a, 'm> {
    fn new(text: &'a str, rows: &[Row<'a>], marks: &'m Marks) -> Self {
        let texts = different_cells(rows);
        let mut cells = Vec::new();
        for (row, Row { cells: texts_of_row, .. }) in rows.iter().enumerate() {
            for (column, &text) in texts_of_row.iter().enumerate() {
                let square = Square::new(row, column);
                cells.extend(marks.meaning(text, &texts).map(|meaning| Cell { square, text, meaning }));
            }
        }
        let places: HashSet<_> = cells.iter().map(|cell| cell.text.as_ptr()).collect();
        let legend = legend::entries(text, &texts, |token| places.contains(&token.as_ptr()));
        Self { size: rows.len(), cells, texts, legend, marks }
    }

    fn meaning(&self, mark: &str) -> Option<Mark> {
        self.marks.meaning(mark, &self.texts)
    }

    fn is_named(&self, mark: &str) -> bool {
        self.marks.given(mark, &self.texts).is_some()
    }

    fn is_settled(&self, mark: &str) -> bool {
        let confirms = |entry: &Entry| entry.mark == mark && Some(entry.meanings[0]) == self.meaning(mark);
        self.is_named(mark) || self.legend.iter().any(confirms)
    }

    /// The marks on the board that have `meaning`.
    fn marks_for(&self, meaning: Mark) -> Vec<&'a str> {
        self.texts.iter().copied().filter(|mark| self.meaning(mark) == Some(meaning)).collect()
    }

    fn squares_of(&self, marks: &[&str]) -> Vec<Square> {
        self.cells.iter().filter(|cell| marks.contains(&cell.text)).map(|cell| cell.square).collect()
    }

    /// The other letter case of `mark`, if the board has that too, and it would keep its default beside `meaning`.
    fn doubtful_twin(&self, mark: &str, meaning: Mark) -> Option<(&'a str, Mark)> {
        let twin = self.texts.iter().copied().find(|&other| other != mark && same_letters(other, mark))?;
        let usual = self.meaning(twin)?;
        let could_agree = meaning != Mark::Queen || !any_pair(&self.squares_of(&[mark, twin]), Square::attacks);
        (usual != meaning && could_agree && !self.is_settled(twin)).then_some((twin, usual))
    }

    /// `choice`, or the two readings that it leaves open if it names `X` but not `x`.
    fn in_both_cases(&self, choice: Choice<'a>) -> Vec<Choice<'a>> {
        let twin_of = |&(mark, meaning): &(&str, Mark)| Some((self.doubtful_twin(mark, meaning)?, meaning));
        match choice.iter().filter_map(twin_of).find(|((twin, _), _)| choice.iter().all(|(mark, _)| mark != twin)) {
            Some(((twin, usual), meaning)) => {
                [usual, meaning].map(|meaning| [&choice[..], &[(twin, meaning)]].concat()).into()
            }
            None => vec![choice],
        }
    }

    /// The reading of a mask, in which 1 is an open square and the usual open marks are blocked.
    fn as_mask(&self) -> Choice<'a> {
        let noughts = self.marks_for(Mark::Open).into_iter().filter(|mark| !self.is_named(mark));
        [("1", Mark::Open)].into_iter().chain(noughts.map(|mark| (mark, Mark::Blocked))).collect()
    }

    /// A last row and column that add up the others. As queens they leave no solution, so nothing settles this.
    fn sums(&self) -> Option<Doubt<'a>> {
        let last = self.size - 1;
        let cell = |row: usize, column: usize| &self.cells[row * self.size + column];
        let adds_up = |line: Vec<&str>| is_sum(line[last], &line[..last], self.marks);
        let are_sums = (0..last).all(|line| {
            adds_up((0..=last).map(|column| cell(line, column).text).collect())
                && adds_up((0..=last).map(|row| cell(row, line).text).collect())
        });
        let has_queens = self.texts.contains(&"1") && self.meaning("1") == Some(Mark::Queen);
        let is_corner_alone = self.squares_of(&["1"]) == [Square::new(last, last)];
        (self.size >= LEAST_PATTERN && are_sums && has_queens && !is_corner_alone).then(|| Doubt {
            at: Some(cell(last, 0).text),
            cause: "the last row and column are the sums of the others, and must be removed, unless they are squares \
                    and 1 is no queen"
                .into(),
            choices: vec![self.as_mask(), vec![("1", Mark::Blocked)]],
        })
    }

    fn other_legend(&self) -> Option<Doubt<'a>> {
        let mut by_legend = Choice::new();
        let mut by_default = Choice::new();
        let mut first = None;
        for entry in self.legend.iter().filter(|entry| !self.is_named(entry.mark)) {
            let usual = self.meaning(entry.mark)?;
            if !entry.meanings.contains(&usual) && !by_default.contains(&(entry.mark, usual)) {
                by_legend.push((entry.mark, entry.meanings[0]));
                by_default.push((entry.mark, usual));
                first.get_or_insert(entry);
            }
        }
        let first = first?;
        let mut choices = vec![by_legend, by_default];
        // A legend that says only `1 = allowed` leaves it to the reader that 0 is not.
        if choices[0] == [("1", Mark::Open)] && self.as_mask().len() > 1 && self.marks_for(Mark::Blocked).is_empty() {
            choices[0] = self.as_mask();
        }
        let cause = format!("this legend gives '{}' another meaning than its usual one", first.mark);
        Some(Doubt { at: Some(first.at), cause, choices })
    }

    /// `X` is named and `x` is not, though a typist or a spreadsheet may have changed the case of some.
    fn other_case(&self) -> Option<Doubt<'a>> {
        self.texts.iter().find_map(|&mark| {
            let meaning = self.marks.given(mark, &self.texts)?;
            let (twin, usual) = self.doubtful_twin(mark, meaning)?;
            Some(Doubt {
                at: Some(twin),
                cause: format!("the board has both '{mark}' and '{twin}', which may or may not be one mark"),
                choices: vec![vec![(twin, meaning)], vec![(twin, usual)]],
            })
        })
    }

    fn crowded_ones(&self) -> Option<Doubt<'a>> {
        let ones = self.squares_of(&["1"]);
        let share_line = any_pair(&ones, |one, other| one.row == other.row || one.column == other.column);
        if !share_line || self.is_settled("1") {
            return None;
        }
        let mut choices = vec![self.as_mask(), vec![("1", Mark::Blocked)], vec![("1", Mark::Queen)]];
        if choices[0].len() > 1 && (self.is_shading("1") || !self.marks_for(Mark::Blocked).is_empty()) {
            choices.insert(1, vec![("1", Mark::Open)]);
        }
        Some(Doubt { at: None, cause: "some 1s share a row or a column, so they may not be queens".into(), choices })
    }

    fn no_open_square(&self) -> Option<Doubt<'a>> {
        let mut suspects = self.marks_for(Mark::Blocked);
        if suspects.is_empty() && self.size > 1 {
            suspects = self.marks_for(Mark::Queen);
        }
        let usual = self.meaning(suspects.first()?)?;
        if !self.marks_for(Mark::Open).is_empty() || suspects.iter().any(|mark| self.is_settled(mark)) {
            return None;
        }
        let mut choices: Vec<Choice> = suspects.iter().map(|&mark| vec![(mark, Mark::Open)]).collect();
        if suspects.len() > 1 {
            choices.push(all_as(&suspects, Mark::Open));
        }
        choices.push(all_as(&suspects, usual));
        let cause = "the board has no open square (a space is not a square), so one of its marks may stand for one";
        Some(Doubt { at: None, cause: cause.into(), choices })
    }

    /// Whether `mark` fills the squares of one colour, but for some that hold a queen or are blocked, and no others.
    fn is_shading(&self, mark: &str) -> bool {
        let fills = |colour| {
            let (dark, light): (Vec<&Cell>, Vec<&Cell>) =
                self.cells.iter().partition(|cell| (cell.square.row + cell.square.column) % 2 == colour);
            let shaded = |cells: &[&Cell]| cells.iter().filter(|cell| cell.text == mark).count();
            dark.iter().all(|cell| cell.meaning != Mark::Open) && 2 * shaded(&dark) >= dark.len() && shaded(&light) == 0
        };
        self.size >= LEAST_PATTERN && (fills(0) || fills(1))
    }

    fn chequered(&self) -> Option<Doubt<'a>> {
        let mark =
            self.marks_for(Mark::Blocked).into_iter().find(|mark| !self.is_settled(mark) && self.is_shading(mark))?;
        Some(Doubt {
            at: None,
            cause: format!("'{mark}' makes a chequered pattern, so it may only shade the dark squares"),
            choices: vec![vec![(mark, Mark::Open)], vec![(mark, Mark::Blocked)]],
        })
    }

    /// With no queen on the board: a whole solution in blocked marks, or capital X's that could all be queens.
    fn crosses_as_queens(&self) -> Option<Doubt<'a>> {
        let could_be_queens = |marks: &[&str]| {
            !marks.iter().any(|mark| self.is_settled(mark)) && !any_pair(&self.squares_of(marks), Square::attacks)
        };
        let is_solution = |marks: &[&str]| self.squares_of(marks).len() == self.size && could_be_queens(marks);
        let blocked = self.marks_for(Mark::Blocked);
        let mut groups = [&blocked[..]].into_iter().chain(blocked.chunks(1));
        let (suspects, cause) = if !self.marks_for(Mark::Queen).is_empty() {
            return None;
        } else if let Some(marks) = groups.find(|marks| is_solution(marks)) {
            (marks, format!("the squares with '{}' make a whole solution, so they may be queens", marks.join("' or '")))
        } else if blocked.contains(&"X") && could_be_queens(&["X"]) {
            (&["X"][..], "the board has no Q, and every X could be a queen".into())
        } else {
            return None;
        };
        let at = self.cells.iter().find(|cell| suspects.contains(&cell.text)).map(|cell| cell.text);
        Some(Doubt { at, cause, choices: vec![all_as(suspects, Mark::Queen), all_as(suspects, Mark::Blocked)] })
    }
}

fn all_as<'a>(marks: &[&'a str], meaning: Mark) -> Choice<'a> {
    marks.iter().map(|&mark| (mark, meaning)).collect()
}

fn any_pair(squares: &[Square], test: impl Fn(Square, Square) -> bool) -> bool {
    squares.iter().enumerate().any(|(index, &one)| squares[..index].iter().any(|&other| test(one, other)))
}
