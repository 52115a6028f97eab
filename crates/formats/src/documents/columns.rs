//! Choosing the columns that make a document.

use std::path::Path;

use super::{Documents, ITEM_END, Options};
use crate::table::{Records, Table, find_column, list_columns, same_name};
use crate::{Error, Input, Result, quoted};

/// Enough of a file to tell its format.
pub(super) const SAMPLE_BYTES: usize = 64 << 10;

/// Enough records to tell their columns.
pub(super) const SAMPLE_RECORDS: usize = 500;

const ID_NAMES: [&str; 3] = ["id", "docid", "documentid"];
const TEXT_NAMES: [&str; 12] = [
    "text",
    "body",
    "content",
    "abstract",
    "title",
    "review",
    "comment",
    "description",
    "message",
    "tweet",
    "document",
    "tokens",
];

/// The mean number of words from which a column is prose, and not a name or a label.
const PROSE_WORDS: f64 = 3.0;

/// The columns of the first records, and how much writing each holds.
#[derive(Default)]
pub(super) struct Sample {
    pub(super) names: Vec<String>,
    /// For each column: its words, and its cells that are not empty.
    tallies: Vec<(usize, usize)>,
}

impl Sample {
    pub(super) fn of_table(table: &Table, records: Option<&Records>) -> Self {
        let mut sample = Self::default();
        table.columns().iter().for_each(|name| sample.add_column(name));
        for record in records.into_iter().flat_map(Records::iter).take(SAMPLE_RECORDS) {
            record.cells().enumerate().for_each(|(column, cell)| sample.add_cell(column, cell));
        }
        sample
    }

    pub(super) fn add_column(&mut self, name: &str) {
        self.names.push(name.into());
        self.tallies.push((0, 0));
    }

    pub(super) fn add_cell(&mut self, column: usize, cell: &str) {
        let start = &cell[..cell.floor_char_boundary(200)];
        let words = start.split(|c: char| c.is_whitespace() || c == ITEM_END);
        let is_word = |word: &&str| {
            word.contains(char::is_alphabetic) && !word.contains(|c: char| c.is_ascii_digit())
        };
        // Scripts without spaces have a word for every few characters.
        let unspaced = start
            .chars()
            .filter(|&c| matches!(c, '\u{e00}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}'));
        self.tallies[column].0 += words.filter(is_word).count() + unspaced.count() / 3;
        self.tallies[column].1 += usize::from(!cell.is_empty());
    }

    fn named(&self, names: &[&str], column: usize) -> bool {
        names.iter().any(|name| same_name(name, &self.names[column]))
    }

    /// The one column that holds the text. Only prose can stand in for the `usual` columns.
    fn text_column(&self, id: Option<usize>, usual: &[String]) -> Result<usize, String> {
        let mean_words =
            |column: usize| self.tallies[column].0 as f64 / self.tallies[column].1.max(1) as f64;
        let tests: [&dyn Fn(usize) -> bool; 4] = [
            &|column| self.named(&["text"], column),
            &|column| {
                mean_words(column) >= PROSE_WORDS
                    || self.named(&TEXT_NAMES, column) && mean_words(column) > 0.0
            },
            &|column| mean_words(column) > 0.0,
            &|_| true,
        ];
        let has_choice = self.names.len() > 1 + usize::from(id.is_some());
        for test in &tests[..if has_choice && !usual.is_empty() { 2 } else { 4 }] {
            let found: Vec<_> =
                (0..self.names.len()).filter(|&at| Some(at) != id && test(at)).collect();
            match found[..] {
                [] => {}
                [column] => return Ok(column),
                _ => {
                    let names: Vec<_> = found.iter().map(|&column| &self.names[column]).collect();
                    return Err(format!(
                        "the text could be in any of the columns {}; name one or more with --text-column",
                        list_columns(&names)
                    ));
                }
            }
        }
        Err(format!(
            "none of the columns {} seems to hold the text; name it with --text-column",
            list_columns(&self.names)
        ))
    }
}

/// The columns of the text, the id and the kept values.
pub(super) struct Selection {
    pub(super) names: Vec<String>,
    text: Vec<usize>,
    id: Option<usize>,
    keep: Vec<usize>,
}

impl Selection {
    pub(super) fn choose(file: &Path, sample: &Sample, options: &Options) -> Result<Self> {
        let find = |name: &String| find_column(&sample.names, name);
        let choose = || {
            let id = match &options.id_column {
                Some(name) => Some(find(name)?),
                None => ID_NAMES.iter().find_map(|name| find_column(&sample.names, name).ok()),
            };
            let usual: Result<Vec<_>, _> = options.usual_text_columns.iter().map(find).collect();
            let text = match usual {
                _ if !options.text_columns.is_empty() => {
                    options.text_columns.iter().map(find).collect::<Result<_, _>>()?
                }
                Ok(usual) if !usual.is_empty() => usual,
                _ => vec![sample.text_column(id, &options.usual_text_columns)?],
            };
            let keep = options.keep.iter().map(find).collect::<Result<_, _>>()?;
            Ok(Self { names: sample.names.clone(), text, id, keep })
        };
        choose().map_err(|message: String| Error::invalid(file, message))
    }

    pub(super) fn text_names(&self) -> Vec<String> {
        self.text.iter().map(|&column| self.names[column].clone()).collect()
    }

    /// The columns that are read at all.
    pub(super) fn used(&self) -> impl Iterator<Item = usize> {
        self.text.iter().chain(&self.id).chain(&self.keep).copied()
    }

    pub(super) fn no_documents(&self, capacity: usize) -> Documents {
        Documents::new(self.id.is_some(), self.keep.len(), capacity)
    }

    pub(super) fn push<'a>(
        &self,
        documents: &mut Documents,
        line: u64,
        cell: impl Fn(usize) -> &'a str,
    ) {
        let fields = self.id.iter().chain(&self.keep).map(|&column| cell(column));
        documents.push(line, self.text.iter().map(|&column| cell(column)), fields);
    }
}

/// An option must act or be refused: here, for an input whose only columns are `columns`.
pub(super) fn refuse_named(file: &Path, options: &Options, columns: &[&str]) -> Result<()> {
    let kept =
        options.keep.iter().filter(|name| !columns.iter().any(|column| same_name(column, name)));
    let Some(name) = options.text_columns.iter().chain(&options.id_column).chain(kept).next()
    else {
        return Ok(());
    };
    let reason = match columns {
        [] => "this is read as a document a line".into(),
        _ => format!("a folder's files have only {}", list_columns(columns)),
    };
    Err(Error::invalid(file, format_args!("there is no column {}: {reason}", quoted(name))))
}

/// Whether `start`, of a file with no telling name, is a table and not lines that hold commas.
pub(super) fn starts_a_table(mut start: Vec<u8>, options: &Options) -> bool {
    let is_all = start.len() < SAMPLE_BYTES;
    if !is_all {
        start.truncate(memchr::memrchr2(b'\n', b'\r', &start).unwrap_or(0));
    }
    let Ok(mut table) = options.open_table(Input::from_bytes("", start)) else { return false };
    let known = ID_NAMES.iter().chain(&TEXT_NAMES).copied();
    let known =
        known.chain(options.keep.iter().chain(&options.usual_text_columns).map(String::as_str));
    let is_known = |name: &String| known.clone().any(|known| same_name(known, name));
    if table.columns().len() < 2 || !table.has_header() && table.separator() != b'\t' {
        return false;
    }
    if table.has_header() && table.columns().iter().any(is_known) {
        return true;
    }
    // With no telling name, every row must fit, under names that are no sentences.
    let are_names = table.columns().iter().all(|name| name.split_whitespace().count() <= 2);
    let (separator, first) = (table.separator(), table.next().and_then(Result::ok));
    let sample = Sample::of_table(&table, first.as_ref());
    let has_prose = sample.tallies.iter().any(|&(words, cells)| cells > 1 && words >= 5 * cells);
    are_names && has_prose && (separator == b'\t' || table.has_header())
}
