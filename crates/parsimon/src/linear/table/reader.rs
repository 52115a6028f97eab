//! Reading a table's rows as features.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use formats::labelled::{Examples, NamedRow, Names, Novelty};
use formats::table::{Header, Options, Record, Records, Table};
use formats::{Input, Result, quoted, read_ahead};
use unicode_normalization::UnicodeNormalization;

use super::cell::{Comma, is_missing};
use super::guess::{self, Profile};
use super::totals::Totals;
use super::{Column, Role, Roles, Schema, mark, positions, write_key};

/// The most cells that are held to guess roles from, unless the first thousand rows have more.
const SAMPLE_CELLS: usize = 1 << 20;
const LEAST_SAMPLE: usize = 1000;

/// Whether rows need their labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::linear) enum Purpose {
    Labelled,
    Prediction,
}

pub(in crate::linear) struct TableReader {
    records: Box<dyn Iterator<Item = Result<Records>> + Send>,
    file: Arc<Path>,
    /// Where each column of the schema is in this file, if it is needed.
    positions: Vec<Option<usize>>,
    /// The number of each numeric column's feature, once it has been looked up.
    numbers: Vec<Option<u32>>,
    comma: Comma,
    /// By position in this file.
    totals: Totals,
    row: NamedRow,
    key: Vec<u8>,
    label: Vec<u8>,
    words: text::Words,
}

fn read_sample(table: &mut Table, rows: usize) -> Result<Vec<Records>> {
    let (mut sample, mut count) = (Vec::new(), 0);
    while count < rows
        && let Some(records) = table.next().transpose()?
    {
        count += records.len();
        sample.push(records);
    }
    Ok(sample)
}

impl TableReader {
    /// Guesses the schema from up to `sample_rows` rows.
    pub fn for_new(
        input: Input,
        roles: &Roles,
        sample_rows: usize,
    ) -> Result<(Self, Schema, Names)> {
        let expected: Vec<&str> = roles.0.iter().map(|(name, _)| name.as_str()).collect();
        let mut table = Table::new(input, Options { expected: &expected, header: Header::Detect })?;
        let (names, file) = (table.columns().to_vec(), table.name().clone());
        let fault = |message| formats::Error::invalid(&file, message);
        let chosen = guess::chosen_roles(&names, roles).map_err(fault)?;
        let rows = sample_rows.min((SAMPLE_CELLS / names.len()).max(LEAST_SAMPLE));
        let sample = read_sample(&mut table, rows)?;
        let comma = Comma::of(&sample, table.separator());
        let records = || sample.iter().flat_map(Records::iter).take(rows);
        let profile = |at| Profile::new(records().map(|record| record.cell(at)), comma);
        let profiles: Vec<_> = (0..names.len()).map(profile).collect();
        let columns = guess::columns(&names, &chosen, &profiles);
        if !columns.iter().any(|column| column.role.is_feature()) {
            return Err(fault(
                "no column is left to learn from; give one a role, as with --number".into(),
            ));
        }
        let is_numeric_label = |(column, profile): (&Column, &Profile)| {
            column.role == Role::Label && profile.is_numeric()
        };
        let has_numeric_label = columns.iter().zip(&profiles).any(is_numeric_label);
        let schema = Schema { columns, has_header: table.has_header(), has_numeric_label };
        let positions = (0..names.len()).map(Some).collect();
        Ok((Self::new(table, sample, comma, positions), schema, Names::default()))
    }

    /// Finds the schema's columns by name; without a header, by position.
    pub fn for_schema(input: Input, schema: &Schema, purpose: Purpose) -> Result<Self> {
        let used = schema.columns.iter().filter(|column| column.role != Role::Ignored);
        let expected: Vec<&str> = used.map(|column| column.name.as_str()).collect();
        let header = if schema.has_header { Header::Present } else { Header::Absent };
        let mut table = Table::new(input, Options { expected: &expected, header })?;
        let positions = if schema.has_header {
            positions::by_name(table.columns(), schema, purpose)
        } else {
            positions::in_order(table.columns().len(), schema, purpose)
        };
        let positions =
            positions.map_err(|message| formats::Error::invalid(table.name(), message))?;
        let sample = read_sample(&mut table, 1)?;
        let comma = Comma::of(&sample, table.separator());
        Ok(Self::new(table, sample, comma, positions))
    }

    fn new(
        table: Table,
        sample: Vec<Records>,
        comma: Comma,
        positions: Vec<Option<usize>>,
    ) -> Self {
        let (file, totals) = (table.name().clone(), Totals::new(table.columns().len()));
        let records = Box::new(sample.into_iter().map(Ok).chain(read_ahead(table, 4)));
        let (numbers, (row, key, label, words)) = (vec![None; positions.len()], Default::default());
        Self { records, file, positions, numbers, comma, totals, row, key, label, words }
    }

    pub fn next(
        &mut self,
        schema: &Schema,
        names: &mut Names,
        novelty: Novelty,
    ) -> Option<Result<Examples>> {
        let records = self.records.next()?;
        Some(records.and_then(|records| {
            let mut examples = Examples::new(self.file.clone());
            for record in records.iter() {
                if self.totals.are_in(record.cells(), self.comma) {
                    continue;
                }
                let read = self.read_row(record, schema, names, novelty, &mut examples);
                read.map_err(|message| record.error(message))?;
            }
            Ok(examples)
        }))
    }

    fn read_row(
        &mut self,
        record: Record<'_>,
        schema: &Schema,
        names: &mut Names,
        novelty: Novelty,
        examples: &mut Examples,
    ) -> Result<(), String> {
        let mut weight = 1.0;
        self.label.clear();
        for (at, column) in schema.columns.iter().enumerate() {
            let Some(position) = self.positions[at] else { continue };
            let cell = record.cell(position);
            let value = match column.role {
                Role::Label if schema.has_numeric_label => self.comma.number(cell),
                Role::Weight | Role::Number | Role::NumberAndCategory => {
                    self.number(cell, column)?
                }
                _ => None,
            };
            value.into_iter().for_each(|value| self.totals.add(position, value));
            match (column.role, value) {
                (Role::Ignored, _) => {}
                (Role::Label, None) if schema.has_numeric_label && is_missing(cell) => {}
                (Role::Label, _) => self.read_label(cell, value),
                (Role::Weight, Some(..0.0)) => {
                    return Err(format!("the weight {} is negative", quoted(cell)));
                }
                (Role::Weight, _) => weight = value.unwrap_or(1.0) as f32,
                _ => self.read_feature((cell, value), at, column, names, novelty)?,
            }
        }
        examples.describe(&self.label, b"", weight, record.line());
        self.row.finish(&mut examples.rows)
    }

    /// A number that is dressed with a decimal comma or a currency is written out plainly.
    fn read_label(&mut self, cell: &str, value: Option<f64>) {
        match value.filter(|value| value.is_finite()) {
            Some(value) if cell.len() > 1 && fast_float2::parse(cell).ok() != Some(value) => {
                write!(self.label, "{value}").expect("memory takes any text")
            }
            _ => self.label.extend_from_slice(cell.as_bytes()),
        }
    }

    /// The number in a cell, unless it is missing.
    #[inline]
    fn number(&self, cell: &str, column: &Column) -> Result<Option<f64>, String> {
        let advice = match self.comma.number(cell) {
            Some(value) if value.abs() <= f32::MAX.into() => return Ok(Some(value)),
            None if is_missing(cell) => return Ok(None),
            Some(_) => "a finite number below 3.4e38; leave a missing value empty",
            None => "a number; correct it, or train with the column as a --category",
        };
        Err(format!("{} in the column {} is not {advice}", quoted(cell), quoted(&column.name)))
    }

    #[inline]
    fn read_feature(
        &mut self,
        (cell, value): (&str, Option<f64>),
        at: usize,
        column: &Column,
        names: &mut Names,
        novelty: Novelty,
    ) -> Result<(), String> {
        let Self { row, key, words, numbers, .. } = self;
        if column.role.is_numeric() {
            if numbers[at].is_none() {
                write_key(key, at, mark::NUMBER, b"");
                numbers[at] = names.number(key, novelty)?;
            }
            let shifted = value.unwrap_or(column.median) - column.offset;
            numbers[at].into_iter().for_each(|number| row.add(number, shifted as f32));
        }
        let mut set = |key: &[u8]| {
            names
                .number(key, novelty)
                .map(|found| found.into_iter().for_each(|number| row.add(number, 1.0)))
        };
        match (column.role, value) {
            (Role::Number, Some(_)) => return Ok(()),
            (Role::Text, _) => {
                return words.of(cell).try_for_each(|word| {
                    write_key(key, at, mark::WORD, word);
                    set(key)
                });
            }
            (Role::Category, _) if !cell.is_empty() => write_category(key, at, cell),
            (Role::NumberAndCategory, Some(value)) => {
                write_key(key, at, mark::VALUE, b"");
                write_number(key, cell, value);
            }
            _ => write_key(key, at, mark::MISSING, b""),
        }
        set(key)
    }
}

/// Folds letter case, Unicode's variant forms, and the `.0` that pandas gives the codes of a column with gaps.
#[inline]
fn write_category(key: &mut Vec<u8>, column: usize, cell: &str) {
    let is_code = |digits: &&str| digits.bytes().all(|byte| byte.is_ascii_digit());
    let cell = cell.strip_suffix(".0").filter(is_code).unwrap_or(cell);
    write_key(key, column, mark::VALUE, b"");
    if cell.is_ascii() {
        key.extend(cell.bytes().map(|byte| byte.to_ascii_lowercase()));
    } else {
        key.extend_from_slice(cell.nfkc().collect::<String>().to_lowercase().as_bytes());
    }
}

#[inline]
fn write_number(key: &mut Vec<u8>, cell: &str, value: f64) {
    if (cell.len() == 1 || !cell.starts_with('0')) && cell.bytes().all(|byte| byte.is_ascii_digit())
    {
        key.extend_from_slice(cell.as_bytes());
    } else {
        write!(key, "{value}").expect("memory takes any text");
    }
}
