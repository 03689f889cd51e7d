//! Reading the values of options. Letter case, spaces and a trailing comma make no difference.

use std::ffi::OsStr;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::{EnumValueParser, PossibleValue, TypedValueParser};
use clap::{Arg, Command, ValueEnum};
use nqueens::{Kernel, MAX_SIZE, Method, Symmetry};

/// Parses one of the names of `T`.
#[derive(Clone)]
pub struct Name<T>(PhantomData<T>);

pub fn name<T>() -> Name<T> {
    Name(PhantomData)
}

impl<T: ValueEnum + Send + Sync + 'static> TypedValueParser for Name<T> {
    type Value = T;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<T, clap::Error> {
        EnumValueParser::new().parse_ref(command, arg, value.to_string_lossy().trim().to_lowercase().as_ref())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(T::value_variants().iter().filter_map(T::to_possible_value)))
    }
}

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
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SymmetryName {
    None,
    Mirror,
    Full,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum KernelName {
    Auto,
    Scalar,
    Avx2,
    Avx512,
    Neon,
}

impl MethodName {
    pub fn get(self) -> Option<Method> {
        match self {
            Self::Auto => None,
            Self::Dfs => Some(Method::Dfs),
            Self::Join => Some(Method::Join),
            Self::Colour => Some(Method::Colour),
        }
    }
}

impl SymmetryName {
    pub fn get(self) -> Symmetry {
        match self {
            Self::None => Symmetry::None,
            Self::Mirror => Symmetry::Mirror,
            Self::Full => Symmetry::Full,
        }
    }
}

impl KernelName {
    pub fn get(self) -> Option<Kernel> {
        match self {
            Self::Auto => None,
            Self::Scalar => Some(Kernel::Scalar),
            Self::Avx2 => Some(Kernel::Avx2),
            Self::Avx512 => Some(Kernel::Avx512),
            Self::Neon => Some(Kernel::Neon),
        }
    }
}

/// One board size, or a range of them.
#[derive(Clone)]
pub struct Sizes {
    pub range: RangeInclusive<usize>,
    pub is_range: bool,
}

fn number(text: &str, range: RangeInclusive<usize>) -> Result<usize, String> {
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("{:?} is not a whole number from {} to {}", text.trim(), range.start(), range.end()))
}

pub fn within(range: RangeInclusive<usize>) -> impl Fn(&str) -> Result<usize, String> + Clone {
    move |text| number(text, range.clone())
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
