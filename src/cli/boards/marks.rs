//! The value of `--marks`: `X=queen` or `1=open,0=blocked`.

use nqueens::Mark;

pub const MEANINGS: &[(&str, Mark)] = &[("open", Mark::Open), ("queen", Mark::Queen), ("blocked", Mark::Blocked)];

const EXAMPLE: &str = "write MARK=MEANING, with commas between, as in X=queen or 1=open,0=blocked";

/// The marks that one `--marks` names, each with its meaning.
#[derive(Clone)]
pub struct Named(pub Vec<(String, Mark)>);

pub fn parse(text: &str) -> Result<Named, String> {
    let items = text.split([',', ';']).map(str::trim).filter(|item| !item.is_empty());
    let pairs: Vec<_> = items.map(pair).collect::<Result<_, _>>()?;
    if pairs.is_empty() { Err(format!("no mark is named; {EXAMPLE}")) } else { Ok(Named(pairs)) }
}

fn pair(item: &str) -> Result<(String, Mark), String> {
    // The mark itself may be `=`.
    let Some((mark, meaning)) = item.rsplit_once('=') else {
        return Err(format!("{item:?} has no meaning; {EXAMPLE}"));
    };
    let mark = mark.trim();
    let meaning = meaning.trim();
    if mark.is_empty() {
        return Err(format!("{item:?} has no mark; {EXAMPLE}, and `empty` for a field with no text"));
    } else if mark.contains('=') && mark.contains(char::is_alphanumeric) {
        return Err(format!("{item:?} has more than one =; {EXAMPLE}"));
    }
    match MEANINGS.iter().find(|(name, _)| name.eq_ignore_ascii_case(meaning)) {
        Some(&(_, meaning)) => Ok((mark.to_owned(), meaning)),
        None => Err(format!("{meaning:?} is not a meaning; after the = write open, queen or blocked")),
    }
}
