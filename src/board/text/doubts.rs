//! Boards whose marks have a likely second reading. Each is refused, with the marks for every reading.
//!
//! Only a default is ever in doubt. A mark is settled once the user has named it, or the text says `x = blocked`.

use super::marks::{Marks, same_letters};
use super::rows::{Row, different_cells};
use super::{Fault, Mark, Reading, prose};
use crate::Square;

/// A smaller board has too few squares to show a pattern.
const LEAST_PATTERN: usize = 4;

/// A square board in known marks, as it is written.
struct Written<'a, 'b> {
    rows: &'b [Row<'a>],
    /// Each mark of the board, where it first stands.
    used: Vec<&'a str>,
    /// The text around the board.
    prose: &'b [&'a str],
    marks: &'b Marks,
}

/// Refuses `rows`, a square of known marks, if their author may well have meant another board.
pub(super) fn check<'a>(rows: &[Row<'a>], prose: &[&'a str], marks: &Marks) -> Reading<'a, ()> {
    let board = Written { rows, used: different_cells(rows), prose, marks };
    let doubts = [
        Written::declared_otherwise,
        Written::other_case,
        Written::attacking_ones,
        Written::no_open_square,
        Written::second_open_mark,
        Written::chequered,
        Written::mentioned,
        Written::queens_or_blocked,
    ];
    doubts.iter().find_map(|doubt| doubt(&board)).map_or(Ok(()), Err)
}

impl<'a> Written<'a, '_> {
    fn meaning(&self, mark: &str) -> Option<Mark> {
        self.marks.meaning(mark, &self.used)
    }

    fn is_named(&self, mark: &str) -> bool {
        self.marks.given(mark, &self.used).is_some()
    }

    /// Where the text declares `mark`, and as what.
    fn declarations(&self, mark: &str) -> impl Iterator<Item = (&'a str, Mark)> {
        let is_mark = move |name: &str| name == mark || same_letters(name, mark) && !self.used.contains(&name);
        self.prose.iter().flat_map(|text| prose::declarations(text)).filter(move |(name, _)| is_mark(name))
    }

    fn is_settled(&self, mark: &str) -> bool {
        self.is_named(mark) || self.declarations(mark).next().is_some()
    }

    /// The marks on the board that have `meaning`.
    fn marks_for(&self, meaning: Mark) -> Vec<&'a str> {
        self.used.iter().copied().filter(|mark| self.meaning(mark) == Some(meaning)).collect()
    }

    fn cells(&self) -> impl Iterator<Item = (Square, &'a str)> {
        let rows = self.rows.iter().enumerate();
        rows.flat_map(|(row, Row { cells, .. })| (0..).map(move |column| Square::new(row, column)).zip(cells.clone()))
    }

    fn squares_of(&self, marks: &[&str]) -> Vec<Square> {
        self.cells().filter(|(_, cell)| marks.contains(cell)).map(|(square, _)| square).collect()
    }

    fn could_be_queens(&self, marks: &[&str]) -> bool {
        let squares = self.squares_of(marks);
        (0..squares.len()).all(|one| squares[..one].iter().all(|other| !other.attacks(squares[one])))
    }

    fn is_solution(&self, marks: &[&str]) -> bool {
        self.squares_of(marks).len() == self.rows.len() && self.could_be_queens(marks)
    }

    /// Whether `mark` fills the squares of one colour, but for some that hold a queen or are blocked, and no others.
    fn is_shading(&self, mark: &str) -> bool {
        let colour = |square: &Square| (square.row + square.column) % 2;
        let shaded = self.squares_of(&[mark]);
        let is_in_pattern = |(square, cell)| match colour(&square) == colour(&shaded[0]) {
            true => cell == mark || self.meaning(cell) != Some(Mark::Open),
            false => cell != mark,
        };
        let size = self.rows.len();
        size >= LEAST_PATTERN && shaded.len() >= size * size / 4 && self.cells().all(is_in_pattern)
    }

    /// The doubt whether `suspects` have one of `meanings`, or another.
    fn doubt(&self, at: &'a str, cause: String, suspects: &[&str], meanings: &[Mark]) -> Fault<'a> {
        Fault { at, cause, choices: meanings.iter().map(|&meaning| self.marks.with(suspects, meaning)).collect() }
    }

    fn declared_otherwise(&self) -> Option<Fault<'a>> {
        self.used.iter().filter(|mark| !self.is_named(mark)).find_map(|&mark| {
            let usual = self.meaning(mark)?;
            let (at, declared) = self.declarations(mark).find(|&(_, declared)| declared != usual)?;
            let cause = format!("this gives '{mark}' another meaning than its usual one");
            Some(self.doubt(at, cause, &[mark], &[declared, usual]))
        })
    }

    /// `X` is named and `x` is not, though a typist or a spreadsheet may have changed the case of some.
    fn other_case(&self) -> Option<Fault<'a>> {
        self.used.iter().find_map(|&mark| {
            let given = self.marks.given(mark, &self.used)?;
            let twin = self.used.iter().copied().find(|&twin| same_letters(twin, mark) && !self.is_settled(twin))?;
            let usual = self.meaning(twin).filter(|&usual| usual != given)?;
            let could_agree = given != Mark::Queen || self.could_be_queens(&[mark, twin]);
            let cause = format!("the board has both '{mark}' and '{twin}', which may or may not be one mark");
            could_agree.then(|| self.doubt(twin, cause, &[twin], &[given, usual]))
        })
    }

    fn attacking_ones(&self) -> Option<Fault<'a>> {
        let one = self.used.iter().find(|&&mark| mark == "1" && !self.is_settled(mark))?;
        let cause = "some 1s attack each other, so they may not be queens".into();
        let mut doubt = self.doubt(one, cause, &[one], &[Mark::Open, Mark::Blocked, Mark::Queen]);
        // In a mask, 1 is open and the usual open mark is not.
        if !self.is_shading(one) {
            let noughts = Vec::from_iter(self.marks_for(Mark::Open).into_iter().filter(|mark| !self.is_named(mark)));
            doubt.choices[0] = doubt.choices[0].with(&noughts, Mark::Blocked);
        }
        (!self.could_be_queens(&[one])).then_some(doubt)
    }

    fn no_open_square(&self) -> Option<Fault<'a>> {
        let mark = self.used.iter().max_by_key(|mark| self.squares_of(&[mark]).len())?;
        let is_in_doubt = self.rows.len() > 1 && self.marks_for(Mark::Open).is_empty() && !self.is_settled(mark);
        let cause = format!("the board has no open square (a space is not a square), so '{mark}' may stand for one");
        let usual = self.meaning(mark)?;
        is_in_doubt.then(|| self.doubt(self.rows[0].at, cause, &[mark], &[Mark::Open, usual]))
    }

    fn second_open_mark(&self) -> Option<Fault<'a>> {
        let mut open = self.marks_for(Mark::Open);
        open.retain(|mark| !(self.is_named(mark) && self.is_shading(mark)));
        open.sort_by_key(|mark| (self.squares_of(&[mark]).len(), !self.is_settled(mark)));
        let commonest = open.pop()?;
        let mark = open.into_iter().find(|mark| !self.is_settled(mark))?;
        let cause = format!("the board has two open marks, '{commonest}' and '{mark}', so one may mean something else");
        Some(self.doubt(mark, cause.replace("''", "an empty field"), &[mark], &Mark::ALL))
    }

    fn chequered(&self) -> Option<Fault<'a>> {
        let blocked = self.marks_for(Mark::Blocked);
        let mark = blocked.into_iter().find(|mark| !self.is_settled(mark) && self.is_shading(mark))?;
        let cause = format!("'{mark}' makes a chequered pattern, so it may only shade the dark squares");
        Some(self.doubt(mark, cause, &[mark], &[Mark::Open, Mark::Blocked]))
    }

    /// The marks that people use both for queens and for blocked squares. A whole solution in 1s is a solution.
    fn suspects(&self) -> Vec<&'a str> {
        let mut suspects = self.marks_for(Mark::Blocked);
        suspects.extend(self.used.iter().find(|&&mark| mark == "1" && !self.is_solution(&[mark])));
        suspects.retain(|mark| !self.is_settled(mark));
        suspects
    }

    fn mentioned(&self) -> Option<Fault<'a>> {
        self.suspects().into_iter().find_map(|mark| {
            let at = self.prose.iter().find_map(|text| prose::mention(text, mark))?;
            let cause = format!("this text has '{mark}' as a word, and may give it another meaning");
            Some(self.doubt(at, cause, &[mark], &Mark::ALL))
        })
    }

    /// With no Q on the board, marks that could all be queens, where something more suggests that they are in doubt.
    fn queens_or_blocked(&self) -> Option<Fault<'a>> {
        let suspects = self.suspects();
        let queens = self.marks_for(Mark::Queen);
        if queens.iter().any(|mark| !suspects.contains(mark)) {
            return None;
        }
        let groups = suspects.chunks(1).chain([&suspects[..]]);
        groups.filter(|marks| self.could_be_queens(marks)).find_map(|marks| {
            let mark = marks.first()?;
            let (at, cause) = match self.prose.first() {
                Some(text) => (text, format!("the board has no Q, and this text may say whether '{mark}' is a queen")),
                None if !queens.is_empty() => return None,
                None if self.is_solution(marks) => {
                    (mark, format!("'{mark}' makes a whole solution, so it may be a queen"))
                }
                None if marks == ["X"] => (mark, "the board has no Q, and every X could be a queen".into()),
                None => return None,
            };
            Some(self.doubt(at, cause, marks, &[Mark::Queen, Mark::Blocked]))
        })
    }
}
