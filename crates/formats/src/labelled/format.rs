//! Telling the labelled formats apart.

use std::fmt;
use std::str::FromStr;

use crate::{Encoding, Input, Result};

/// Enough for the first few rows, and no longer a wait on a pipe than they need.
const SAMPLE_BYTES: usize = 4 << 10;

/// A format of labelled rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// LIBSVM and svmlight: `label index:value …`.
    Libsvm,
    /// Vowpal Wabbit's text: `label |namespace name:value …`.
    Vw,
    /// CSV or TSV.
    Table,
    /// The binary arrays of MNIST.
    Idx,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match &*name.to_lowercase() {
            "libsvm" | "svm" | "svmlight" => Ok(Self::Libsvm),
            "vw" => Ok(Self::Vw),
            "csv" | "tsv" => Ok(Self::Table),
            "idx" => Ok(Self::Idx),
            _ => Err(format!("{name:?} is no format; choose from libsvm, vw, csv, tsv, idx")),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Libsvm => "LIBSVM",
            Self::Vw => "Vowpal Wabbit text",
            Self::Table => "a table",
            Self::Idx => "IDX",
        })
    }
}

impl Format {
    /// Finds the format of `input`, unless it is `known`, and returns the input ready for it.
    /// An extension that names a format decides; otherwise the first rows do.
    ///
    /// # Errors
    /// If reading fails, or the input is empty or binary in some other way.
    pub fn prepare(
        mut input: Input,
        known: Option<Self>,
        encoding: Option<Encoding>,
    ) -> Result<(Self, Input)> {
        let is_idx = matches!(input.peek(4)?, [0, 0, 8..=14, 1..=255]);
        if known == Some(Self::Idx) || is_idx && known.is_none() {
            return Ok((Self::Idx, input));
        }
        let (named, mut input) = (input.extension().parse().ok(), input.text(encoding));
        let start = input.peek(SAMPLE_BYTES)?;
        let fault = match start {
            _ if start.is_empty() => "the file is empty",
            _ if start.starts_with(crate::model_file::MAGIC) => {
                "this is a model, and data is needed here"
            }
            _ if crate::input::is_binary(start) => "this is not text, nor an IDX array",
            _ => {
                let named = named.filter(|&format| format != Self::Idx);
                return Ok((known.or(named).unwrap_or_else(|| Self::of_text(start)), input));
            }
        };
        Err(input.error(fault))
    }

    fn of_text(start: &[u8]) -> Self {
        let text = String::from_utf8_lossy(start);
        let lines = text.split(['\n', '\r']).map(|line| line.split(" #").next().unwrap_or(line));
        let lines: Vec<_> =
            lines.filter(|line| !line.trim().is_empty() && !line.starts_with('#')).collect();
        let is_pair = |word: &str| {
            word.split_once(':').is_some_and(|(index, value)| {
                (index == "qid" || index.parse::<i64>().is_ok())
                    && !value.contains([':', ';', '|', ','])
            })
        };
        // A table split by bars has no space beside them, and as many in every row.
        let is_vw = |line: &&str| {
            line.split_once('|').is_some_and(|(head, rest)| {
                !head.contains([';', '"'])
                    && (head.is_empty() || head.ends_with([' ', '\t']) || rest.starts_with(' '))
                    || head.split(' ').next().is_some_and(|label| label.parse::<f64>().is_ok())
            })
        };
        let is_libsvm = |line: &&str| line.split_whitespace().skip(1).take(2).all(is_pair);
        let has_pair = |line: &&str| line.split_whitespace().take(2).any(is_pair);
        let is_row = |line: &&str| is_libsvm(line) && has_pair(line);
        // One broken line at the top should get the message of its format.
        let usually = |test: &dyn Fn(&&str) -> bool| {
            lines.first().is_none_or(test)
                || 2 * lines.iter().filter(|line| test(line)).count() >= lines.len()
        };
        let has_no_separator =
            lines.first().is_some_and(|line| !line.contains([',', ';', '\t', '|']));
        match lines.first() {
            Some(first) if is_vw(first) || has_no_separator && usually(&is_vw) => Self::Vw,
            _ if usually(&is_row) || has_no_separator && lines.iter().any(is_row) => Self::Libsvm,
            _ => Self::Table,
        }
    }
}
