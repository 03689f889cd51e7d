//! Reading the values of options. Letter case, spaces and a trailing comma make no difference.

use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::{EnumValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Command, ValueEnum};
use nqueens::{Kernel, MAX_SIZE, Method, Symmetry};

/// A value, or nothing for `auto`. Clap would take a field that is spelled `Option` for one that may be absent.
pub type Auto<T> = Option<T>;

/// A parser of names, which is given them trimmed and in lower case.
#[derive(Clone)]
struct Lenient<P>(P);

impl<P: TypedValueParser> TypedValueParser for Lenient<P> {
    type Value = P::Value;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<P::Value, clap::Error> {
        self.0.parse_ref(command, arg, value.to_string_lossy().trim().to_lowercase().as_ref())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        self.0.possible_values()
    }
}

/// Parses one of the names of `T`.
pub fn name<T: ValueEnum + Send + Sync + 'static>() -> impl TypedValueParser<Value = T> {
    Lenient(EnumValueParser::new())
}

/// The same for a type of the library, with its names given.
pub fn one_of<T: Copy + Send + Sync>(named: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    let value = |typed: String| named.iter().find(|(name, _)| *name == typed).expect("clap has checked the name").1;
    Lenient(PossibleValuesParser::new(named.iter().map(|&(name, _)| name)).map(value))
}

pub const SYMMETRIES: &[(&str, Symmetry)] =
    &[("none", Symmetry::None), ("mirror", Symmetry::Mirror), ("full", Symmetry::Full)];

pub const KERNELS: &[(&str, Auto<Kernel>)] = &[
    ("auto", None),
    ("scalar", Some(Kernel::Scalar)),
    ("avx2", Some(Kernel::Avx2)),
    ("avx512", Some(Kernel::Avx512)),
    ("neon", Some(Kernel::Neon)),
];

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum When {
    Auto,
    Always,
    Never,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum MethodName {
    Auto,
    Dfs,
    Join,
    #[value(alias = "color")]
    Colour,
    Ring,
}

impl MethodName {
    pub fn get(self) -> Option<Method> {
        match self {
            Self::Auto => None,
            Self::Dfs => Some(Method::Dfs),
            Self::Join => Some(Method::Join),
            Self::Colour => Some(Method::Colour),
            Self::Ring => Some(Method::Ring),
        }
    }
}

/// One board size, or a range of them.
#[derive(Clone)]
pub struct Sizes {
    pub range: RangeInclusive<usize>,
    pub is_range: bool,
}

pub fn within(range: RangeInclusive<usize>) -> impl Fn(&str) -> Result<usize, String> + Clone {
    move |text| {
        let text = text.trim();
        let start = range.start();
        let end = range.end();
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("{text:?} is not a whole number from {start} to {end}"))
    }
}

pub fn sizes(text: &str) -> Result<Sizes, String> {
    let size = within(0..=MAX_SIZE);
    let Some((first, last)) = text.split_once("..") else {
        let hint =
            |cause: String| format!("{cause}; give a board size, a range such as 4..9, or a command from --help");
        return size(text).map(|size| Sizes { range: size..=size, is_range: false }).map_err(hint);
    };
    match (size(first)?, size(last.trim_start_matches('='))?) {
        (first, last) if first > last => Err(format!("the range runs backwards; write {last}..{first}")),
        (first, last) => Ok(Sizes { range: first..=last, is_range: true }),
    }
}

pub fn memory(text: &str) -> Result<u64, String> {
    let size: Result<bytesize::ByteSize, _> = text.trim().parse();
    size.map(|size| size.0).map_err(|_| "this is not an amount of memory; write one such as 512MiB or 8G".to_owned())
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let time = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero())
        .ok_or_else(|| "this is not a number of seconds above 0, such as 5 or 0.5".to_owned())
}
