//! The `--marks` that a refusal advises. Each is tried on the text first, so following it never brings another refusal.

use super::marks::Marks;
use super::{Fault, read};

/// How many doubts one piece of advice may settle. Each one more triples the readings that are tried.
const MOST_DOUBTS: usize = 3;

/// The cause of `fault` in `text`, and the remedy.
pub(super) fn message(fault: Fault, text: &str, size: Option<usize>) -> String {
    let Fault { cause, choices, .. } = fault;
    if choices.is_empty() {
        return cause;
    }
    let working = choices.into_iter().filter_map(|marks| completed(marks, MOST_DOUBTS, text, size));
    let options: Vec<String> = working.map(|marks| marks.option()).collect();
    match &options[..] {
        [] => format!("{cause}; write . for an open square, Q for a queen and x for a blocked square"),
        [only] => format!("{cause}; say what is meant with {only}"),
        [others @ .., last] => format!("{cause}; say what is meant with {} or {last}", others.join(", ")),
    }
}

/// `marks`, with whatever else must be named for `text` to be read.
fn completed(marks: Marks, doubts: usize, text: &str, size: Option<usize>) -> Option<Marks> {
    let choices = match read(text, &marks, size) {
        Ok(_) => return Some(marks),
        Err(_) if doubts == 1 => return None,
        Err(fault) => fault.choices,
    };
    choices.into_iter().find_map(|marks| completed(marks, doubts - 1, text, size))
}
