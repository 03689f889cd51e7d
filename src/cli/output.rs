//! Standard output: the result and nothing else.

use std::io::{self, BufWriter, Write, stdout};

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::Value;

use crate::escape::escaped;

pub const CANNOT_WRITE: &str = "cannot write the result; check the file or device that standard output goes to";

pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut out = stdout().lock();
    out.write_all(bytes.as_ref()).and_then(|()| out.flush()).context(CANNOT_WRITE)
}

/// For a result that is too long to hold in memory.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(stdout().lock());
    write(&mut out).and_then(|()| out.flush()).context(CANNOT_WRITE)
}

/// One JSON object on one line.
pub fn json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string(value)? + "\n")
}

/// A row is an object, or a list of objects whose fields go side by side.
pub fn csv(rows: impl IntoIterator<Item = impl Serialize>, with_header: bool) -> Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for (index, row) in rows.into_iter().enumerate() {
        let row = serde_json::to_value(row)?;
        let parts = row.as_array().map_or(std::slice::from_ref(&row), Vec::as_slice);
        let fields = || parts.iter().filter_map(Value::as_object).flatten();
        if with_header && index == 0 {
            writer.write_record(fields().map(|(name, _)| name))?;
        }
        writer.write_record(fields().map(|(_, value)| match value {
            Value::Null => String::new(),
            Value::String(text) => csv_cell(text),
            number => number.to_string(),
        }))?;
    }
    print(writer.into_inner()?)
}

/// A spreadsheet takes a cell for a formula by its first character, unless an apostrophe comes before. One that expects
/// another separator also starts a cell after a semicolon, and one in an East Asian locale takes full-width signs too.
fn csv_cell(text: &str) -> String {
    let guard = |cell: &str| {
        let is_formula = cell
            .trim_start_matches(|c: char| c.is_whitespace() || c == '"')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{cell}", if is_formula { "'" } else { "" })
    };
    escaped(text).split(';').map(guard).collect::<Vec<_>>().join(";")
}

/// A line for each label and its value.
pub fn fields(fields: &[(&str, String)]) -> Result<()> {
    let width = fields.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    print(fields.iter().map(|(label, value)| format!("{label:width$}  {value}\n")).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::csv_cell;

    #[test]
    fn only_a_formula_is_guarded() {
        assert_eq!(csv_cell("a=b; c"), "a=b; c");
        assert_eq!(["=1+1", " @x", "-O3", "a;+1", "\t=1"].map(csv_cell), ["'=1+1", "' @x", "'-O3", "a;'+1", r"\t=1"]);
        assert_eq!(["＝1", "＋1", "a;－1", "\u{3000}＠x"].map(csv_cell), ["'＝1", "'＋1", "a;'－1", "'\u{3000}＠x"]);
    }
}
