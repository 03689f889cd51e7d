//! Paths as words of a command, for any POSIX shell.

use std::path::Path;

use crate::cli::console::is_unprintable;
use crate::quote::shell_word;

pub fn words(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    Vec::from_iter(paths.into_iter().map(|path| quoted(path.as_ref()))).join(" ")
}

/// `path` as one word of a shell command, which no program takes for an option.
pub fn quoted(path: &Path) -> String {
    let is_like_option = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let path = if is_like_option { Path::new(".").join(path) } else { path.to_owned() };
    match path.to_str() {
        Some(text) if !text.chars().any(is_unprintable) => shell_word(text),
        _ => printed(path.as_os_str().as_encoded_bytes()),
    }
}

/// A word in which `printf` makes the bytes that a terminal must not see.
fn printed(bytes: &[u8]) -> String {
    let piece = |&byte: &u8| match byte {
        b' '..=b'~' if !br"\%'!".contains(&byte) => char::from(byte).to_string(),
        _ => format!(r"\{byte:03o}"),
    };
    // A substitution loses the line ends that it ends in, so those have to stand as they are.
    let line_ends = bytes.iter().rev().take_while(|&&byte| byte == b'\n').count();
    let format: String = bytes[..bytes.len() - line_ends].iter().map(piece).collect();
    format!(r#""$(printf '{format}'){}""#, "\n".repeat(line_ends))
}

#[cfg(all(test, unix))]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::process::Command;

    #[test]
    fn sh_reads_every_name_back() {
        for name in [&b"q20/a.ckpt"[..], b"it's $(x) *", b"\x1b[0m'%s\\n\"`x`1", b"\xff\n7", b"a\n\n"] {
            let script = format!("printf %s {}", super::quoted(OsStr::from_bytes(name).as_ref()));
            assert_eq!(Command::new("sh").args(["-c", &script]).output().unwrap().stdout, name, "{script}");
        }
    }
}
