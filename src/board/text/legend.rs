//! What the words round a board say that a mark means, as in `X = queen` or `open squares are marked 1`.
//!
//! A legend never decides what is counted against the defaults. If it disagrees with them, the board is refused.

use super::Mark::{self, Blocked, Open, Queen};
use super::marks::same_letters;

const QUEEN: &str = "queen queens piece pieces dame damen königin reine reines reina reinas regina rainha ферзь 皇后";
const OPEN: &str = "open free empty blank vacant unoccupied allowed permitted available usable valid legal safe ok \
    possible playable candidate unblocked floor dark light shaded black white frei leer erlaubt libre vide vacío vacía";
const BLOCKED: &str = "blocked block blocks forbidden banned barred closed disallowed prohibited unavailable unusable \
    invalid illegal excluded reserved attacked wall walls hole holes obstacle obstacles gesperrt verboten blockiert \
    interdit interdite bloqué bloquée bloqueado bloqueada prohibido";
const OCCUPIED: &str = "occupied taken filled";

/// Words that turn a meaning round: `not allowed`, `must stay empty`.
const NEGATIONS: &str = "no not non never cannot can't mustn't without stay stays keep kept remain remains nicht";
/// Words after `queen` that speak of where one could go.
const PERMISSIONS: &str = "may can could allowed permitted possible";

/// What joins a mark to its meaning.
const LINKS: &str = "= : - – — → > is are means mean marks mark marked denotes denote denoted represents represent \
    represented indicates indicate shows show shown stands stand for as if where";
/// What may stand between a meaning and the mark that follows it.
const FILLERS: &str = "a an the with by square squares cell cells position positions (";
/// What ends a clause.
const STOPS: &str = ", ; | ( ) ¶ and";
/// The token for a full stop, which must not be taken for the mark `.`.
const FULL_STOP: &str = "¶";
/// Words whose full stop ends no sentence, as in `Fig. 1: blocked corners`.
const ABBREVIATIONS: &str = "no nr num fig ex exer prob ch sec p abb";
/// Words after which an explanation may start.
const OPENERS: &str = "legend key note and but while where here with use a an the each every";

/// A place where the text explains a mark.
pub(super) struct Entry<'a> {
    pub(super) at: &'a str,
    /// The mark, as the board writes it.
    pub(super) mark: &'a str,
    /// What the words can mean, the likeliest first.
    pub(super) meanings: &'static [Mark],
}

/// All that `text` says about the marks in `written`. `is_cell` tells the squares of the board from other words.
pub(super) fn entries<'a>(text: &'a str, written: &[&'a str], is_cell: impl Fn(&str) -> bool) -> Vec<Entry<'a>> {
    let mark_of = |token: &str| {
        let singular = token.strip_suffix('s').map(|rest| rest.trim_end_matches(['\'', '’'])).unwrap_or(token);
        let marks = || written.iter().copied().filter(|mark| !mark.is_empty());
        marks().find(|&mark| mark == singular).or_else(|| marks().find(|mark| same_letters(mark, singular)))
    };
    let mut entries = Vec::new();
    for line in text.lines() {
        let tokens = tokens(line);
        for (index, &at) in tokens.iter().enumerate().filter(|(_, token)| !is_cell(token)) {
            let Some(mark) = mark_of(at) else { continue };
            let before = &tokens[index.saturating_sub(LONGEST_CLAUSE)..index];
            let after = &tokens[index + 1..tokens.len().min(index + 1 + LONGEST_CLAUSE)];
            let meanings = meaning_after(before, mark, after).or_else(|| meaning_before(before, mark, after));
            entries.extend(meanings.map(|meanings| Entry { at, mark, meanings }));
        }
    }
    entries
}

/// How many tokens on each side of a mark can explain it.
const LONGEST_CLAUSE: usize = 10;

/// Words, marks and punctuation, without quotation marks.
fn tokens(line: &str) -> Vec<&str> {
    let is_punctuation = |char| "=:,;|()→>".contains(char);
    let mut tokens = Vec::new();
    for piece in line.split(|char: char| char.is_whitespace() || "\"`“”[]{}".contains(char)) {
        for part in piece.split_inclusive(is_punctuation) {
            let (word, punctuation) = part.split_at(part.trim_end_matches(is_punctuation).len());
            let word = word.trim_matches(['\'', '‘', '’']);
            match word
                .strip_suffix('.')
                .filter(|rest| rest.ends_with(|last: char| last.is_alphanumeric() || last == '\''))
            {
                Some(rest) => tokens.extend([rest.trim_end_matches('\''), FULL_STOP]),
                None => tokens.push(word),
            }
            tokens.push(punctuation);
        }
    }
    tokens.retain(|token| !token.is_empty());
    tokens
}

fn is_in(list: &str, token: &str) -> bool {
    list.split_whitespace().any(|word| same_letters(word, token))
}

fn is_meaning(token: &str) -> bool {
    [QUEEN, OPEN, BLOCKED, OCCUPIED].iter().any(|list| is_in(list, token))
}

fn is_word(token: &str) -> bool {
    token.chars().count() > 1 && token.starts_with(char::is_alphabetic) || is_in("a", token)
}

fn is_number(mark: &str) -> bool {
    mark.starts_with(|first: char| first.is_ascii_digit())
}

/// The form `X = queen`, `X marks a queen` or `X queen`.
fn meaning_after(before: &[&str], mark: &str, after: &[&str]) -> Option<&'static [Mark]> {
    let is_gap = |token: &str| is_in(LINKS, token) || is_in(", ; | ( )", token);
    let (gap, rest) = after.split_at(after.iter().take_while(|token| is_gap(token)).count());
    let phrase = &rest[..rest.iter().take_while(|token| is_word(token) && !is_in(STOPS, token)).count()];
    // A number, a dash or a # is an ordinary part of a title too, as in `Puzzle 1: blocked corners`.
    let is_ordinary = is_number(mark) || mark == "-" || mark == "#";
    let before = match before {
        [rest @ .., FULL_STOP] if rest.last().is_some_and(|last| is_in(ABBREVIATIONS, last)) => rest,
        _ => before,
    };
    let follows_word = before.last().is_some_and(|last| is_word(last) && !is_meaning(last) && !is_in(OPENERS, last));
    let is_entry = match gap.iter().find(|token| is_in(LINKS, token)) {
        Some(&"=") => true,
        // A comment, as in `# for the queens club`.
        Some(&link) if mark == "#" && before.is_empty() => is_in(": - is means marks", link),
        Some(_) => !(is_ordinary && follows_word),
        // Nothing links the two in `X queen`, or in the cells `1,open`. In `queen = X, empty = .` the link is before.
        None => {
            let is_linked_before = before.len() > 1
                && is_in(LINKS, before[before.len() - 1])
                && before.iter().any(|token| is_meaning(token));
            let is_short = phrase.len() <= 2 && phrase.first().is_some_and(|first| is_meaning(first));
            is_short
                && !follows_word
                && !is_linked_before
                && (!is_ordinary
                    || gap.first().is_some_and(|next| is_in(", ; |", next))
                        && before.iter().all(|token| !is_word(token)))
        }
    };
    if is_entry { meanings(phrase) } else { None }
}

/// The form `queen = X`, `queens are marked X` or `queens (X)`.
fn meaning_before(before: &[&str], mark: &str, after: &[&str]) -> Option<&'static [Mark]> {
    let is_whole_line = before.len() == 2 && is_in(", ;", before[1]) && after.iter().all(|token| is_in(STOPS, token));
    let is_gap = |token: &str| is_in(LINKS, token) || is_in(FILLERS, token) || is_whole_line && is_in(STOPS, token);
    let (rest, gap) = before.split_at(before.iter().rposition(|token| !is_gap(token))? + 1);
    let start = rest.iter().rposition(|token| !is_word(token) || is_in(STOPS, token)).map_or(0, |stop| stop + 1);
    let ends_clause = gap.contains(&"=") || after.first().is_none_or(|next| is_in(STOPS, next));
    // `queens: 0` says how many there are.
    let is_tally = is_number(mark) && before.iter().rev().take(2).any(|token| is_in("queens squares cells", token));
    let is_entry = !gap.is_empty() && is_meaning(rest[rest.len() - 1]) && ends_clause && !is_tally;
    if is_entry { meanings(&rest[start..]) } else { None }
}

/// What `phrase` can mean, by the first word of it that has a meaning.
fn meanings(phrase: &[&str]) -> Option<&'static [Mark]> {
    let (before, rest) = phrase.split_at(phrase.iter().position(|word| is_meaning(word))?);
    let has = |list, words: &[&str]| words.iter().any(|word| is_in(list, word));
    let is_negated = has(NEGATIONS, before);
    let word = rest[0];
    let next = &rest[1..rest.len().min(4)];
    Some(if is_in(QUEEN, word) {
        if is_negated || has("not cannot can't mustn't forbidden prohibited banned barred disallowed excluded", next) {
            &[Blocked, Open]
        } else if has(PERMISSIONS, next) {
            &[Open]
        } else if has("for", before) {
            // A symbol for a queen, or a place for one.
            &[Queen, Open]
        } else {
            &[Queen]
        }
    } else if is_in(OCCUPIED, word) {
        if is_negated { &[Open] } else { &[Queen, Blocked] }
    } else if is_in(OPEN, word) == is_negated {
        &[Blocked]
    } else if has(QUEEN, next) && is_in("black white", word) {
        &[Queen]
    } else {
        &[Open]
    })
}
