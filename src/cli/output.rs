//! Standard output: the result and nothing else.

use std::io::{Write, stdout};

use anyhow::{Context, Result};
use serde::Serialize;

pub const CANNOT_WRITE: &str = "cannot write the result; check the file or device that standard output goes to";

pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut out = stdout().lock();
    out.write_all(bytes.as_ref()).and_then(|()| out.flush()).context(CANNOT_WRITE)
}

/// One JSON object on one line.
pub fn json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string(value)? + "\n")
}

pub fn csv<T: Serialize>(rows: impl IntoIterator<Item = T>, with_header: bool) -> Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(with_header).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.serialize(row))?;
    print(writer.into_inner()?)
}

/// A line for each label and its value.
pub fn fields(fields: &[(&str, String)]) -> Result<()> {
    let width = fields.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    print(fields.iter().map(|(label, value)| format!("{label:width$}  {value}\n")).collect::<String>())
}
