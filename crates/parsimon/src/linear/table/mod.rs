//! Turning the columns of a CSV or TSV file into features.

mod cell;
mod guess;
mod positions;
mod reader;
mod totals;

use std::fmt;

use formats::table::same_name;
pub(super) use reader::{Purpose, TableReader};
use serde::{Deserialize, Serialize};

/// What a table's column is to a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// The target.
    Label,
    /// How many rows this one counts as; 1 if empty.
    Weight,
    /// A quantity. An empty cell counts as the median, and sets a feature of its own.
    Number,
    /// Whole numbers that may be quantities or codes. They are learnt as both.
    NumberAndCategory,
    /// One feature for each value, whatever its letter case.
    Category,
    /// One feature for each word.
    Text,
    /// Not used.
    Ignored,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Label => "label",
            Self::Weight => "weight",
            Self::Number => "number",
            Self::NumberAndCategory => "number and category",
            Self::Category => "category",
            Self::Text => "text",
            Self::Ignored => "ignored",
        })
    }
}

impl Role {
    fn is_numeric(self) -> bool {
        matches!(self, Self::Number | Self::NumberAndCategory)
    }

    fn is_feature(self) -> bool {
        !matches!(self, Self::Label | Self::Weight | Self::Ignored)
    }
}

/// Columns by name, or by position from 1, with the roles chosen for them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roles(pub Vec<(String, Role)>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Column {
    name: String,
    role: Role,
    /// What an empty cell of a number counts as.
    median: f64,
    /// What is taken from a number, where single precision could not tell its values apart.
    offset: f64,
}

/// The columns that a model was trained on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Schema {
    columns: Vec<Column>,
    has_header: bool,
    /// Whether the labels are numbers, which may be written with a decimal comma or as missing.
    has_numeric_label: bool,
}

/// What follows the column's position in the name of a feature.
mod mark {
    pub const NUMBER: u8 = b'#';
    pub const MISSING: u8 = b'?';
    pub const VALUE: u8 = b'=';
    pub const WORD: u8 = b':';
}

/// Overwrites `key` with a name that no other feature of the table can have.
#[inline]
fn write_key(key: &mut Vec<u8>, column: usize, mark: u8, text: &[u8]) {
    key.clear();
    key.extend_from_slice(&(column as u32).to_le_bytes());
    key.push(mark);
    key.extend_from_slice(text);
}

impl Schema {
    pub fn roles(&self) -> Vec<(String, Role)> {
        let named = |(at, column): (usize, &Column)| match &*column.name {
            "" => (format!("column {}", at + 1), column.role),
            name => (name.into(), column.role),
        };
        self.columns.iter().enumerate().map(named).collect()
    }

    pub fn agrees_with(&self, roles: &Roles) -> bool {
        roles.0.iter().all(|(name, role)| {
            let is_it = |at: usize, column: &Column| {
                same_name(&column.name, name) || name.parse() == Ok(at + 1)
            };
            self.columns
                .iter()
                .enumerate()
                .any(|(at, column)| is_it(at, column) && column.role == *role)
        })
    }

    fn split_key<'a>(&self, key: &'a [u8]) -> Option<(&Column, u8, &'a [u8])> {
        let (position, rest) = key.split_first_chunk()?;
        let (&mark, text) = rest.split_first()?;
        Some((self.columns.get(u32::from_le_bytes(*position) as usize)?, mark, text))
    }

    /// A feature's name for people: `age`, `age is missing`, `city=paris` or `review:superb`.
    pub fn feature_name(&self, key: &[u8]) -> String {
        match self.split_key(key) {
            Some((column, mark::NUMBER, _)) => column.name.clone(),
            Some((column, mark::MISSING, _)) => format!("{} is missing", column.name),
            Some((column, mark, text)) => {
                format!("{}{}{}", column.name, char::from(mark), String::from_utf8_lossy(text))
            }
            None => String::new(),
        }
    }

    /// What is taken from a cell to give this feature's value.
    pub fn offset(&self, key: &[u8]) -> f64 {
        self.split_key(key)
            .filter(|found| found.1 == mark::NUMBER)
            .map_or(0.0, |found| found.0.offset)
    }
}
