//! One line of text, cut into words, and what it may be: a row, labels, the size, or mere dress.

use super::marks::Marks;
use super::{chars, offset};
use crate::MAX_SIZE;

pub(super) const BARS: [char; 4] = ['|', '│', '┃', '║'];

/// What a program or a spreadsheet puts round a word.
pub(super) const WRAPPING: [char; 8] = ['"', '\'', '[', ']', '{', '}', '(', ')'];

/// Where [`label`] puts `a`, far from the numbers.
const LETTERS: u32 = 1000;

pub(super) const FIRST_LABELS: [u32; 3] = [0, 1, LETTERS];

/// A line that is not blank.
pub(super) struct Line<'a> {
    pub(super) text: &'a str,
    /// An empty field is an empty word. Last fields of remarks are left out.
    pub(super) words: Vec<&'a str>,
    /// Whether commas, semicolons or tabs divide it.
    pub(super) is_of_sheet: bool,
    /// The first of the fields of remarks that end it.
    pub(super) remark: Option<&'a str>,
    /// All the remarks and the comment that end it.
    pub(super) tail: &'a str,
    pub(super) marks: &'a Marks,
}

pub(super) fn split<'a>(text: &'a str, marks: &'a Marks) -> Vec<Line<'a>> {
    let mut lines: Vec<Line> = text.lines().filter_map(|line| Line::new(line, marks)).collect();
    // The labels of more than ten columns may have their tens on a line of their own.
    let is_tens = |pair: &[Line]| {
        let tens = |columns| (10..columns).map(|column| column / 10).collect();
        pair[1]
            .column_labels()
            .is_some_and(|columns| pair[1].words[0] == "0" && pair[0].numbers() == Some(tens(columns)))
    };
    lines.windows(2).position(is_tens).map(|tens| lines.remove(tens));
    // A word may stand before each label, as in `Row 1:`.
    let is_labelled =
        |line: &Line| line.words.len() > 2 && label(line.words[1]) == Some(2) && is_prose(line.words[0], marks);
    let repeats = |pair: &&[Line]| pair[0].words[0] == pair[1].words[0] && pair.iter().any(is_labelled);
    let word = lines.windows(2).find(repeats).map(|pair| pair[0].words[0]);
    for line in lines.iter_mut().filter(|line| line.words.len() > 2 && Some(line.words[0]) == word) {
        line.words.remove(0);
    }
    lines
}

/// The size that `lines` give: on the last line that has nothing else, or else in the first title that names one.
pub(super) fn stated_size<'a>(lines: &[Line<'a>]) -> Option<(&'a str, usize)> {
    let named = |line: &Line<'a>| {
        let text = line.text.to_lowercase().replace('×', "x").replace(" x ", "x").replace(" = ", "=");
        let text = text.replace("size: ", "n=").replace("size ", "n=").replace("-queens", "=");
        let mut words = text.split(|char: char| !char.is_alphanumeric() && char != '=');
        Some((line.text, words.find_map(|word| size(word).filter(|_| word.contains(['x', '='])))?))
    };
    lines.iter().rev().find_map(|line| Some((line.text, line.size()?))).or_else(|| lines.iter().find_map(named))
}

/// Reads `8`, `8 8`, `8x8`, `n = 8` or `size: 8`.
fn size(text: &str) -> Option<usize> {
    let text = ["n", "size"].iter().find_map(|name| text.strip_prefix(name)).unwrap_or(text);
    let words: Vec<&str> = text.split([' ', ':', '=', 'x', '×']).filter(|word| !word.is_empty()).collect();
    let is_size = words.len() <= 2 && words.first() == words.last() && !text.ends_with('x') && !text.starts_with('x');
    words.first().filter(|word| is_size && !word.starts_with('0'))?.parse().ok().filter(|&size| size <= MAX_SIZE)
}

pub(super) fn is_comment(line: &str, marks: &Marks) -> bool {
    let text = line.trim_start_matches([' ', '"']);
    let is_text = |rest: &str| rest.starts_with(' ') || chars(rest).take(2).all(|char| !marks.is_mark(char));
    text.starts_with("//") || text.strip_prefix('#').is_some_and(is_text)
}

fn is_prose(text: &str, marks: &Marks) -> bool {
    let letters =
        |word| chars(word).filter(|char| char.starts_with(char::is_alphabetic) && !marks.is_mark(char)).count();
    let other_words =
        text.split(|char: char| char.is_whitespace() || ",;".contains(char)).filter(|word| !marks.is_mark(bare(word)));
    !marks.is_mark(bare(text)) && other_words.map(letters).sum::<usize>() > 1
}

pub(super) fn is_stroke(char: char) -> bool {
    "-_=+:~`–—".contains(char) || ('\u{2500}'..='\u{257f}').contains(&char)
}

pub(super) fn bare(word: &str) -> &str {
    word.trim().trim_matches(WRAPPING)
}

/// `line` with `1.00` for each `1,00`, where something other than that comma divides its cells.
pub(super) fn with_decimal_points(line: &str) -> String {
    let divides = |char: char| char.is_whitespace() || ";\"".contains(char);
    let is_decimal = |piece: &str| {
        let number = piece.trim_end_matches(divides);
        number.contains(',') && without_decimals(&number.replace(',', ".")).len() == 1 && number.len() > 2
    };
    let pieces = line.split_inclusive(divides);
    if pieces.clone().filter(|piece| is_decimal(piece)).count() < 2 && line.matches([';', '\t', '"']).count() < 2 {
        return line.to_owned();
    }
    pieces.map(|piece| if is_decimal(piece) { piece.replace(',', ".") } else { piece.to_owned() }).collect()
}

/// The place of a label such as `3`, `3:` or `c` in its order.
pub(super) fn label(word: &str) -> Option<u32> {
    match word.trim_end_matches([':', '.']) {
        letter if letter.len() == 1 && letter.starts_with(char::is_alphabetic) => {
            Some(LETTERS + u32::from(letter.as_bytes()[0].to_ascii_lowercase() - b'a'))
        }
        number => number.parse::<u8>().ok().map(u32::from),
    }
}

/// The cells that `words` hold: one each, unless a single word is the whole row.
pub(super) fn cells<'a>(words: &[&'a str], marks: &Marks) -> Vec<&'a str> {
    // Among empty fields, a word is a row only if it is all marks.
    let is_one_cell =
        |word| marks.is_mark(word) || words.len() > 2 && (without_decimals(word) != word || !marks.is_all_marks(word));
    match words.iter().filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
        [only] if only.chars().count() > 1 && !is_one_cell(only) => chars(only).collect(),
        _ => words.iter().map(|&word| if marks.is_named(word) { word } else { without_decimals(word) }).collect(),
    }
}

pub(super) fn has_no_word(cells: &[&str]) -> bool {
    cells.iter().all(|cell| cell.chars().count() < 2)
}

/// The 0 or 1 that a numerical program has written as `1.0` or `0.000e+00`.
pub(super) fn without_decimals(word: &str) -> &str {
    let is =
        |digit, number| word.starts_with(digit) && word[1..].starts_with(['.', 'e', 'E']) && word.parse() == Ok(number);
    if is('0', 0.0) || is('1', 1.0) { &word[..1] } else { word }
}

impl<'a> Line<'a> {
    fn new(text: &'a str, marks: &'a Marks) -> Option<Self> {
        let commented = |sign| {
            text.rsplit_once(sign)
                .filter(|(row, rest)| !row.trim().is_empty() && !is_prose(row, marks) && is_prose(rest, marks))
        };
        let (row, comment) = commented(" // ").or(commented(" # ")).unwrap_or((text, ""));
        let bars: &[char] = if row.contains("][") || row.contains("] [") { &[']'] } else { &BARS };
        // A tab beside a comma is only space.
        let separators = [bars, &[',', ';']].into_iter().find(|set| row.contains(*set)).unwrap_or(&['\t']);
        let mut fields: Vec<&str> = row.split(separators).collect();
        let is_table = fields.len() > 1;
        let is_framed = separators == bars;
        if is_framed {
            fields.pop_if(|last| last.trim().is_empty());
            fields.drain(..usize::from(fields[0].trim().is_empty()));
        }

        let remarks = fields.iter().skip(2).rev().take_while(|field| is_prose(field, marks)).count();
        let mut words = Vec::new();
        for field in &fields[..fields.len() - remarks] {
            let before = words.len();
            let bold = field.trim().strip_prefix("**").and_then(|field| field.strip_suffix("**"));
            let field = bold.filter(|_| is_framed && fields.len() > 1).unwrap_or(field);
            if !bare(field).is_empty() && marks.is_named(bare(field)) {
                words.push(bare(field));
            } else {
                words.extend(field.split_whitespace().map(bare).filter(|word| !word.is_empty()));
            }
            words.extend((is_table && words.len() == before).then_some(&field[..0]));
        }
        // Markdown may put each row in a list or a quotation.
        if matches!(words[..], ["-" | "*" | ">", row] if row.len() > 2 && !marks.is_mark(row) && !is_table) {
            words.remove(0);
        }
        let remark = fields.get(fields.len() - remarks).map(|field| bare(field));
        let tail = remark.map_or(comment, |remark| &text[offset(text, remark)..]);
        (!words.is_empty()).then_some(Self { text, words, is_of_sheet: is_table && !is_framed, remark, tail, marks })
    }

    fn filled(&self) -> Vec<&'a str> {
        self.words.iter().copied().filter(|word| !word.is_empty()).collect()
    }

    pub(super) fn cells(&self) -> Vec<&'a str> {
        cells(&self.words, self.marks)
    }

    pub(super) fn is_all_marks(&self) -> bool {
        self.cells().iter().all(|cell| self.marks.is_mark(cell))
    }

    pub(super) fn is_comment(&self) -> bool {
        // A spreadsheet's `#N/A` starts like a comment.
        let has_squares = self.is_of_sheet && self.words.len() > 1 && !self.words[1].is_empty();
        is_comment(self.text, self.marks) && !(has_squares && self.marks.is_mark(self.words[1]))
    }

    /// The whole numbers of a line that has nothing else.
    pub(super) fn numbers(&self) -> Option<Vec<usize>> {
        self.filled().iter().map(|word| word.parse().ok()).collect()
    }

    /// The size, if the line gives nothing else.
    pub(super) fn size(&self) -> Option<usize> {
        size(&self.filled().join(" ").to_lowercase())
    }

    /// How many columns the line names, if it is one such as `a b c d`, `1234` or `h g f e d c b a`.
    pub(super) fn column_labels(&self) -> Option<usize> {
        let words = self.filled();
        let words = if matches!(words[..], [only] if only.len() > 2) { cells(&words, self.marks) } else { words };
        let mut labels: Vec<u32> = words.iter().map(|word| label(word)).collect::<Option<_>>()?;
        if labels.len() > 2 && labels[0] > labels[1] {
            labels.reverse();
        }
        let first = *labels.first().filter(|first| FIRST_LABELS.contains(first))?;
        let is_run = (first..).zip(&labels).all(|(next, &label)| label == next || first < 2 && label == next % 10);
        (is_run && !words.iter().all(|word| self.marks.is_all_marks(word))).then_some(labels.len())
    }

    /// Whether it has nothing but the strokes of a frame or a rule, or empty fields.
    pub(super) fn is_rule(&self) -> bool {
        self.words.concat().chars().all(is_stroke)
    }

    /// Whether it may stand beside a board though it may be made of marks: a rule, a size, or a number such as `Q1`.
    pub(super) fn is_dress(&self) -> bool {
        let text = self.words.concat();
        let number =
            text.strip_prefix(['Q', 'q', '#']).or(text.strip_suffix('.')).map(|rest| rest.trim_end_matches('.'));
        let is_number = number.is_some_and(|number| !number.starts_with('0') && number.parse::<u8>().is_ok());
        let is_stroke = ['#', '*'].iter().any(|&mark| text.chars().all(|char| char == mark));
        self.is_rule() || is_stroke || is_number || self.size().is_some()
    }

    /// How many marks it starts with. A row with a remark has them all.
    pub(super) fn leading_marks(&self) -> usize {
        chars(&self.words.concat()).take_while(|char| self.marks.is_mark(char)).count()
    }
}
