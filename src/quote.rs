//! Quoting for the commands that a message advises. The library and the program both compile this file.

/// `text` as one word of a POSIX shell.
pub fn shell_word(text: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-./+,:@=".contains(letter);
    // zsh expands a word that starts with `=`.
    if text.chars().all(is_plain) && !text.starts_with('=') {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
