//! Counted corpora: UCI bag-of-words, LDA-C and Matrix Market, and their vocabularies.
//!
//! Whatever the format, a document is a row with terms numbered from 0, in ascending order, and
//! positive counts. An empty document keeps its place.
//!
//! ```
//! use formats::{Input, corpus::Corpus};
//! let input = Input::from_bytes("tiny.ldac", "2 9:1 4:2\n0\n");
//! let rows = Corpus::new(input, Default::default())?.read_all()?;
//! assert_eq!((rows.len(), rows.row(0).indices), (2, &[4, 9][..]));
//! # Ok::<(), formats::Error>(())
//! ```

mod header;
mod ldac;
pub(crate) mod scan;
mod triplets;
mod unordered;
mod vocabulary;

use std::path::Path;

pub use ldac::write_ldac;
use numerics::sparse::SparseRows;
pub use vocabulary::{find_vocabulary, read_vocabulary};

use crate::{Blocks, Input, Lines, Result, read_ahead};

/// The most terms that a corpus may have.
pub const MAX_TERMS: usize = 1 << 24;

/// The most times that a term may occur in one document.
pub const MAX_COUNT: f32 = 1e8;

/// A format of counted documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Three lines with the numbers of documents, terms and entries; then `document term count`.
    Uci,
    /// A document a line: the number of entries, then `term:count` for each.
    LdaC,
    /// A `%%MatrixMarket` coordinate matrix with documents as rows.
    MatrixMarket,
}

impl Format {
    /// The format that `input` starts like, if any.
    ///
    /// # Errors
    /// If reading fails.
    pub fn detect(input: &mut Input) -> Result<Option<Self>> {
        let start = String::from_utf8_lossy(input.peek(4096)?).to_lowercase();
        let lines = start.split(['\n', '\r']).map(|line| line.split_whitespace().collect());
        let lines: Vec<Vec<&str>> = lines.filter(|words: &Vec<_>| !words.is_empty()).collect();
        let is_whole = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_digit());
        let is_entry = |word: &&str| word.split_once(':').is_some_and(|(term, _)| is_whole(term));
        let is_size = |words: &Vec<&str>| matches!(words[..], [size] if is_whole(size));
        let sizes = lines.iter().take_while(|words| is_size(words)).count();
        Ok(match lines.get(sizes).map(Vec::as_slice) {
            _ if start.trim_start().starts_with("%%matrixmarket") => Some(Self::MatrixMarket),
            // Checks more than one word, as a log or a chat may start with "1 12:30".
            Some([length, entries @ ..])
                if is_whole(length)
                    && entries.first().is_some_and(is_entry)
                    && entries.iter().take(entries.len().max(3) - 1).take(8).all(is_entry) =>
            {
                Some(Self::LdaC)
            }
            Some([document, term, ..]) if sizes == 3 && is_whole(document) && is_whole(term) => {
                Some(Self::Uci)
            }
            None if sizes > 0 && lines.iter().all(|words| words[0] == "0") => Some(Self::LdaC),
            None if sizes == 3 => Some(Self::Uci),
            _ => None,
        })
    }
}

/// How to read a corpus.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The format, if it is not to be told from the content.
    pub format: Option<Format>,
    /// The length of the vocabulary, if there is one. A term past it is an error.
    pub terms: Option<usize>,
    /// The id of the first term in an LDA-C file: 0 by its definition, but some files use 1.
    pub first_ldac_id: u32,
}

type Chunks = Box<dyn Iterator<Item = Result<SparseRows>> + Send>;

/// An iterator over a corpus's documents, in chunks of no fixed size. It ends after an error.
///
/// With more than one thread, decompression and parsing run ahead of the caller.
pub struct Corpus {
    chunks: Chunks,
    declared_terms: Option<usize>,
}

impl Corpus {
    /// Opens the corpus at `path`, telling its format from its content.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(Input::open_text(path)?, Options::default())
    }

    /// Starts reading `input`, which should be [`text`](Input::text).
    ///
    /// # Errors
    /// If reading fails, the format is unknown, or the header is wrong or past a limit.
    pub fn new(mut input: Input, options: Options) -> Result<Self> {
        let unknown = "this is not a corpus in UCI, LDA-C or Matrix Market form";
        let format = options.format.or(Format::detect(&mut input)?);
        let format = format.ok_or_else(|| input.error(unknown))?;
        let (chunks, declared_terms): (Chunks, _) = if format == Format::LdaC {
            (Box::new(ldac::Parser::new(read_ahead(Blocks::new(input), 4), options)), None)
        } else {
            let mut lines = Lines::new(input);
            let header = header::Header::read(&mut lines, format, options.terms)?;
            let terms = header.terms;
            (
                Box::new(triplets::Parser::new(header, read_ahead(lines.into_blocks(), 4))),
                Some(terms),
            )
        };
        Ok(Self { chunks: read_ahead(crate::pipeline::until_error(chunks), 4), declared_terms })
    }

    /// The number of terms that the header gives. LDA-C has no header.
    pub fn declared_terms(&self) -> Option<usize> {
        self.declared_terms
    }

    /// The documents in batches of `size`; the last may be shorter.
    pub fn batches(mut self, size: usize) -> impl Iterator<Item = Result<SparseRows>> + Send {
        let (mut chunk, mut used) = (SparseRows::new(), 0);
        std::iter::from_fn(move || {
            let mut batch = SparseRows::new();
            while batch.len() < size {
                if used < chunk.len() {
                    batch.push(chunk.row(used));
                    used += 1;
                    continue;
                }
                match self.next() {
                    Some(Ok(next)) => (chunk, used) = (next, 0),
                    Some(Err(error)) => return Some(Err(error)),
                    None => break,
                }
            }
            (!batch.is_empty()).then_some(Ok(batch))
        })
    }

    /// Every document, in memory.
    ///
    /// # Errors
    /// If reading fails or a line is wrong.
    pub fn read_all(self) -> Result<SparseRows> {
        self.batches(usize::MAX).next().unwrap_or_else(|| Ok(SparseRows::new()))
    }
}

impl Iterator for Corpus {
    type Item = Result<SparseRows>;

    fn next(&mut self) -> Option<Self::Item> {
        self.chunks.next()
    }
}
