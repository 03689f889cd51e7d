//! What each mark means: the defaults, and the marks that the user has named.

use super::line::{BARS, bare};
use super::{Fault, INVISIBLE, chars};
use crate::escape::is_unprintable;
use crate::quote::shell_word;
use crate::{Error, Result};

/// What a square of a written board holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A queen may stand there.
    Open,
    /// A queen stands there.
    Queen,
    /// It must stay empty.
    Blocked,
}

impl Mark {
    pub(super) const ALL: [Self; 3] = [Self::Open, Self::Queen, Self::Blocked];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Queen => "queen",
            Self::Blocked => "blocked",
        }
    }
}

/// How a user names the cell that has no text.
const EMPTY: &str = "empty";

/// A message shows no more of a cell than this many characters.
const LONGEST_SHOWN: usize = 20;

/// The marks that the user has named. All others have their defaults.
pub(super) struct Marks {
    named: Vec<(String, Mark)>,
}

impl Marks {
    pub(super) fn new(given: &[(&str, Mark)]) -> Result<Self> {
        let mut named: Vec<(String, Mark)> = Vec::new();
        for &(text, meaning) in given {
            let name = text.replace(INVISIBLE, "");
            let name = bare(&name).trim();
            if !can_be_named(name) {
                return Err(Error::Invalid(format!(
                    "{text:?} cannot be a mark, since spaces, commas, semicolons, bars, brackets and quotation marks \
                     set squares apart; name one character or the text of a field, or `{EMPTY}` for a field with no text"
                )));
            }
            match named.iter().find(|(earlier, _)| earlier == name) {
                None => named.push((name.to_owned(), meaning)),
                Some(&(_, earlier)) if earlier == meaning => {}
                Some((_, earlier)) => {
                    return Err(Error::Invalid(format!(
                        "the mark {name:?} is given two meanings, {} and {}; choose one",
                        earlier.name(),
                        meaning.name()
                    )));
                }
            }
        }
        Ok(Self { named })
    }

    /// The meaning that the user gave to `cell`, on a board whose different cells are `written`.
    ///
    /// Letter case is forgiven, unless the board uses both cases and `cell` has a meaning of its own.
    pub(super) fn given(&self, cell: &str, written: &[&str]) -> Option<Mark> {
        let text = name_of(cell);
        let is_other_case =
            |name: &str| same_letters(name, text) && !(written.contains(&name) && default(cell).is_some());
        let exact = self.named.iter().find(|(name, _)| name == text);
        match exact.or_else(|| self.named.iter().find(|(name, _)| is_other_case(name))) {
            Some(&(_, meaning)) => Some(meaning),
            // Those who write * for an open square write . for a blocked one.
            None if cell == "." && self.given("*", written) == Some(Mark::Open) => Some(Mark::Blocked),
            None => None,
        }
    }

    pub(super) fn meaning(&self, cell: &str, written: &[&str]) -> Option<Mark> {
        self.given(cell, written).or_else(|| default(cell))
    }

    pub(super) fn is_named(&self, cell: &str) -> bool {
        self.given(cell, &[]).is_some()
    }

    /// Whether `cell` stands for a square. `*` does, even before it has a meaning.
    pub(super) fn is_mark(&self, cell: &str) -> bool {
        cell == "*" || self.meaning(cell, &[]).is_some()
    }

    pub(super) fn is_all_marks(&self, word: &str) -> bool {
        chars(word).all(|char| self.is_mark(char))
    }

    pub(super) fn is_open(&self, cell: &str) -> bool {
        self.meaning(cell, &[]) == Some(Mark::Open)
    }

    /// Why `cell` has no meaning.
    pub(super) fn unknown<'a>(&self, cell: &'a str) -> Fault<'a> {
        let shown: String = cell.chars().take(LONGEST_SHOWN).collect();
        let cause = match cell {
            "*" => "can be an open square, a queen or a blocked square",
            _ if cell.len() == 1 && "KRBNPkrbnp".contains(cell) => "is a chess piece other than a queen",
            _ if self.is_all_marks(cell) => "is more than one mark in a square",
            _ => "is an unknown mark",
        };
        let cause = format!("'{}' {cause}", shown.escape_debug());
        // The command line could not tell an `=` in a longer mark from the one before its meaning.
        let is_typable = shown == cell && (cell == "=" || !cell.contains(['=', char::REPLACEMENT_CHARACTER]));
        if !is_typable || !can_be_named(cell) {
            return Fault::new(cell, format!("{cause}; write . Q or x in every square, and save the text as UTF-8"));
        }
        // A meaning that no other mark was given is the likeliest.
        let mut meanings = Mark::ALL;
        meanings.sort_by_key(|meaning| self.named.iter().any(|(_, given)| given == meaning));
        Fault { at: cell, cause, choices: meanings.map(|meaning| self.with(&[cell], meaning)).into() }
    }

    /// These marks, with `meaning` for each of `cells`.
    pub(super) fn with(&self, cells: &[&str], meaning: Mark) -> Self {
        let added = cells.iter().map(|cell| (name_of(cell).to_owned(), meaning));
        Self { named: self.named.iter().cloned().chain(added).collect() }
    }

    /// The whole option, which can take the place of the one that was given.
    pub(super) fn option(&self) -> String {
        let pairs = Vec::from_iter(self.named.iter().map(|(name, meaning)| format!("{name}={}", meaning.name())));
        format!("--marks {}", shell_word(&pairs.join(",")))
    }
}

fn name_of(cell: &str) -> &str {
    if cell.is_empty() { EMPTY } else { cell }
}

fn default(cell: &str) -> Option<Mark> {
    match cell {
        "" | "." | "·" | "-" | "_" | "0" => Some(Mark::Open),
        "Q" | "q" | "1" | "♕" | "♛" => Some(Mark::Queen),
        "x" | "X" | "×" | "#" => Some(Mark::Blocked),
        _ => None,
    }
}

fn can_be_named(text: &str) -> bool {
    let divides = |char: char| is_unprintable(char) || char == ',' || char == ';' || BARS.contains(&char);
    !text.is_empty() && bare(text) == text && !text.contains(divides)
}

pub(super) fn same_letters(one: &str, other: &str) -> bool {
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}
