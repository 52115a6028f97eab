//! Raw documents: a folder of text files, a document a line, a table, or JSON Lines.
//!
//! Every document of the input comes out, in order, with its id: an empty one too.
//!
//! ```
//! use formats::Input;
//! use formats::documents::{Format, Options, Reader};
//!
//! let input = Input::from_bytes("news", r#"{"id": 7, "body": "Rain is on its way"}"#);
//! let mut reader = Reader::new(input, Format::JsonLines, &Options::default())?;
//! assert_eq!(reader.text_columns(), ["body"]);
//! let documents = reader.next().unwrap()?;
//! assert_eq!((&*documents.id(0), documents.text(0)), ("7", "Rain is on its way"));
//! # Ok::<(), formats::Error>(())
//! ```

mod chunk;
mod columns;
mod folder;
mod json;
mod json_cell;
mod json_dialects;
mod json_survey;
mod word_list;

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

pub use chunk::Documents;
use columns::{Sample, Selection};
pub use word_list::read_word_list;

use crate::table::{self, Header, Records, Table};
use crate::{Block, Blocks, Encoding, Input, Result, map_ahead, read_ahead};

/// Ends each item of a JSON array, in a text or a kept value: ASCII's unit separator.
pub const ITEM_END: char = '\x1f';

/// How a file holds its documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A document a line. Its id is the line's number.
    Lines,
    /// CSV or TSV, a document a row.
    Table,
    /// A JSON object a line, or one array of them. Nested keys are columns with dotted names, such
    /// as `user.name`.
    JsonLines,
}

/// Which parts of a record make a document.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The columns of the text, which are joined. By default, the one column that holds prose.
    pub text_columns: Vec<String>,
    /// Columns to use for the text if none are named and all of these exist.
    pub usual_text_columns: Vec<String>,
    /// The column of ids. By default one called `id`, or else documents are numbered from 1.
    pub id_column: Option<String>,
    /// Further columns to carry along. A folder's files have one, `folder`.
    pub keep: Vec<String>,
    /// Whether a table has a header.
    pub header: Header,
    /// The encoding of the files in a folder.
    pub encoding: Option<Encoding>,
}

impl Options {
    fn open_table(&self, input: Input) -> Result<Table> {
        let named = self.text_columns.iter().chain(&self.id_column).chain(&self.keep);
        let named = named.chain(&self.usual_text_columns).map(String::as_str);
        let expected: Vec<_> = named.chain(["text", "id"]).collect();
        Table::new(input, table::Options { expected: &expected, header: self.header })
    }
}

impl Format {
    /// The format that the extension of `input` names, if any.
    pub fn of_name(input: &Input) -> Option<Self> {
        match &*input.extension() {
            "csv" | "tsv" | "tab" => Some(Self::Table),
            "jsonl" | "ndjson" | "json" => Some(Self::JsonLines),
            _ => None,
        }
    }

    /// The format that `input` starts like.
    ///
    /// # Errors
    /// If reading fails, or it is not text.
    pub fn detect(input: &mut Input, options: &Options) -> Result<Self> {
        crate::input::refuse_binary(input)?;
        let start = input.peek(columns::SAMPLE_BYTES)?.to_vec();
        let marks: Vec<_> =
            start.iter().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect();
        if let [b'{', b'"' | b'}', ..] | [b'[', b'{', b'"'] = marks[..] {
            return Ok(Self::JsonLines);
        }
        let is_table = !options.text_columns.is_empty() || columns::starts_a_table(start, options);
        Ok(if is_table { Self::Table } else { Self::Lines })
    }
}

type Chunks = Box<dyn Iterator<Item = Result<Documents>> + Send>;

/// An iterator over documents, in chunks of no fixed size. It ends after an error.
///
/// Files are decompressed ahead of the caller, and decoded on the current rayon pool.
pub struct Reader {
    chunks: Chunks,
    text_columns: Vec<String>,
    skipped: Arc<Mutex<Vec<String>>>,
    read: u64,
}

impl Reader {
    /// Starts reading `input`, which should be [`text`](Input::text).
    ///
    /// # Errors
    /// If reading fails, a named column is missing, or the text's column is ambiguous.
    pub fn new(input: Input, format: Format, options: &Options) -> Result<Self> {
        let name = input.name().clone();
        match format {
            Format::Lines => {
                columns::refuse_named(&name, options, &[])?;
                Ok(Self::decoding(Blocks::new(input), Vec::new(), |block| of_lines(&block)))
            }
            Format::Table => {
                let mut table = options.open_table(input)?;
                let first = table.next().transpose()?;
                let selection =
                    Selection::choose(&name, &Sample::of_table(&table, first.as_ref()), options)?;
                let records = first.map(Ok).into_iter().chain(table);
                Ok(Self::decoding(records, selection.text_names(), move |records| {
                    Ok(of_records(&records, &selection))
                }))
            }
            Format::JsonLines => {
                let mut blocks = json::blocks(input)?;
                let (first, sample) = json_survey::sample(&mut blocks, options)?;
                let selection = Selection::choose(&name, &sample, options)?;
                let blocks = first.into_iter().map(Ok).chain(blocks);
                Ok(Self::decoding(blocks, selection.text_names(), move |block| {
                    json::decode(&block, &selection)
                }))
            }
        }
    }

    /// Starts reading the files in and below `path`, in the order of their names, which are their
    /// ids. Hidden files are passed over, and files that are not text are [skipped](Self::skipped).
    ///
    /// # Errors
    /// If a column other than `folder` is named.
    pub fn of_folder(path: &Path, options: &Options) -> Result<Self> {
        columns::refuse_named(path, options, &["folder"])?;
        let skipped = Arc::<Mutex<Vec<String>>>::default();
        let files = folder::Files::new(path, options, skipped.clone());
        let reader =
            Self::decoding(folder::listing(path), Vec::new(), move |paths| files.read(&paths));
        Ok(Self { skipped, ..reader })
    }

    fn decoding<T: Send + 'static>(
        pieces: impl Iterator<Item = Result<T>> + Send + 'static,
        text_columns: Vec<String>,
        decode: impl Fn(T) -> Result<Documents> + Send + Sync + 'static,
    ) -> Self {
        let pieces = read_ahead(pieces, 8 * rayon::current_num_threads());
        let chunks = map_ahead(pieces, move |piece| decode(piece?));
        let chunks = Box::new(crate::pipeline::until_error(chunks));
        Self { chunks, text_columns, skipped: Arc::default(), read: 0 }
    }

    /// The columns that the text comes from; none for a folder or for plain lines.
    pub fn text_columns(&self) -> &[String] {
        &self.text_columns
    }

    /// The files of a folder, so far, that were not text.
    pub fn skipped(&self) -> Vec<String> {
        let mut skipped = self.skipped.lock().unwrap_or_else(PoisonError::into_inner).clone();
        skipped.sort_unstable();
        skipped
    }
}

impl Iterator for Reader {
    type Item = Result<Documents>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.chunks.next()?.map(|documents| {
            let earlier = self.read;
            self.read += documents.len() as u64;
            documents.after(earlier)
        }))
    }
}

fn of_lines(block: &Block) -> Result<Documents> {
    let mut documents = Documents::new(false, 0, block.bytes().len());
    for (line, number) in block.text_lines()? {
        documents.push(number, [line], []);
    }
    Ok(documents)
}

fn of_records(records: &Records, selection: &Selection) -> Documents {
    let mut documents = selection.no_documents(0);
    for record in records.iter() {
        selection.push(&mut documents, record.line(), |column| record.cell(column));
    }
    documents
}
