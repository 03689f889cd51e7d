//! What each mark means: the defaults, the marks that the user has named, and the `--marks` that a refusal advises.

use super::line::{BARS, WRAPPING};
use super::{Fault, INVISIBLE, chars};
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

    fn name(self) -> &'static str {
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

/// One way to read a board: a meaning for some of its marks.
pub(super) type Choice<'a> = Vec<(&'a str, Mark)>;

/// The marks that the user has named. All others have their defaults.
pub(super) struct Marks {
    named: Vec<(String, Mark)>,
}

impl Marks {
    pub(super) fn new(given: &[(&str, Mark)]) -> Result<Self> {
        let mut named: Vec<(String, Mark)> = Vec::new();
        for &(text, meaning) in given {
            let visible = text.replace(INVISIBLE, "");
            let name = visible.trim().trim_matches(WRAPPING).trim();
            if !can_be_named(name) {
                return Err(Error::Invalid(format!(
                    "{text:?} cannot be a mark, since spaces, commas, semicolons, bars, brackets and quotation marks \
                     set cells apart; name one character or the text of a cell, or `{EMPTY}` for a cell with no text"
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
        let text = if cell.is_empty() { EMPTY } else { cell };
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
            _ if self.is_all_marks(cell) => "is more than one mark in a cell",
            _ => "is an unknown mark",
        };
        let remedy = if shown == cell && can_be_named(cell) && !cell.contains(char::REPLACEMENT_CHARACTER) {
            format!("say what it means with {}", self.advice(&Mark::ALL.map(|meaning| vec![(cell, meaning)])))
        } else {
            "write . for an open square, Q for a queen and x for a blocked square, and save the text as UTF-8".into()
        };
        let short_form = if cell == "*" { " (for short, --star open, --star queen or --star blocked)" } else { "" };
        Fault(cell, format!("'{}' {cause}; {remedy}{short_form}", shown.escape_debug()))
    }

    /// The `--marks` for each of `choices`, as in `--marks X=queen or --marks X=blocked`.
    pub(super) fn advice(&self, choices: &[Choice]) -> String {
        let mut options: Vec<String> = choices.iter().map(|choice| self.option(choice)).collect();
        let last = options.pop().unwrap_or_default();
        if options.is_empty() { last } else { format!("{} or {last}", options.join(", ")) }
    }

    /// The whole option, with the marks that are named already, so that it can take the place of the one that was
    /// given.
    fn option(&self, choice: &Choice) -> String {
        let added = choice.iter().map(|&(cell, meaning)| (if cell.is_empty() { EMPTY } else { cell }, meaning));
        let named = self.named.iter().map(|(name, meaning)| (name.as_str(), *meaning));
        let kept = named.filter(|(name, _)| added.clone().all(|(cell, _)| cell != *name));
        let pairs: Vec<String> =
            kept.chain(added.clone()).map(|(name, meaning)| format!("{name}={}", meaning.name())).collect();
        format!("--marks {}", shell_word(&pairs.join(",")))
    }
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
    let divides = |char: char| char.is_control() || char == ',' || char == ';' || BARS.contains(&char);
    !text.trim_matches(WRAPPING).is_empty() && !text.contains(divides)
}

pub(super) fn same_letters(one: &str, other: &str) -> bool {
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}
