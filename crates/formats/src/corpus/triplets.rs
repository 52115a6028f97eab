//! The body of a UCI or Matrix Market file: lines of `document term count`, numbered from 1.

use numerics::sparse::SparseRows;

use super::header::Header;
use super::scan::Scanner;
use super::unordered::{Merge, Runs};
use crate::{Block, Error, Result};

/// A document and a term, numbered from 0, and the count.
pub(super) type Triplet = (u32, u32, f32);

/// Empty documents take no lines, so a few bytes could claim billions. This many are allowed,
/// and a hundred more for each entry.
const FREE_EMPTY_DOCUMENTS: u64 = 1_000_000;

/// Bounds a chunk's memory where documents are empty or come from a merge.
const CHUNK_DOCUMENTS: usize = 1024;

pub(super) struct Parser<B> {
    header: Header,
    blocks: B,
    stage: Stage,
    entries: u64,
    /// The document that the next entry of an ordered file may not precede.
    document: u32,
    rows: SparseRows,
    triplets: Vec<Triplet>,
}

enum Stage {
    Starting,
    Ordered,
    /// Emitting what is left once the file is read: everything, if it was not in order.
    Ending(Merge),
}

impl<B: Iterator<Item = Result<Block>>> Parser<B> {
    pub(super) fn new(header: Header, blocks: B) -> Self {
        let (rows, triplets) = Default::default();
        Self { header, blocks, stage: Stage::Starting, entries: 0, document: 0, rows, triplets }
    }

    /// Appends the next block's entries to `triplets`. False at the end of the file.
    fn read_block(&mut self) -> Result<bool> {
        let Some(block) = self.blocks.next().transpose()? else { return Ok(false) };
        let Header { documents, terms, entries, has_counts, .. } = self.header;
        let is_ordered = matches!(self.stage, Stage::Ordered);
        let (mut scanner, mut previous) = (Scanner::new(&block), u64::from(self.document) + 1);
        while scanner.next_word() {
            let document = scanner.whole().filter(|id| id.wrapping_sub(1) < documents);
            let Some(document) = document.filter(|_| scanner.gap()) else {
                return Err(scanner.expected(format_args!(
                    "a document from 1 to {documents}, a term and a count"
                )));
            };
            let term = scanner.whole().filter(|id| id.wrapping_sub(1) < terms as u64);
            let Some(term) = term.filter(|_| scanner.gap() || scanner.byte() == b'\n') else {
                return Err(scanner.expected(format_args!("a term from 1 to {terms}")));
            };
            let count = if has_counts { scanner.count()? } else { 1.0 };
            scanner.gap();
            if scanner.byte() != b'\n' {
                return Err(scanner.expected("the end of the line"));
            }
            self.entries += 1;
            if self.entries > entries {
                return Err(scanner.error(format_args!("the header gives only {entries} entries")));
            }
            if is_ordered && document < previous {
                return Err(scanner.error(format_args!(
                    "document {document} follows document {previous} in a file that was in order \
                     so far; sort its entries by document"
                )));
            }
            previous = document;
            self.triplets.push((document as u32 - 1, term as u32 - 1, count));
        }
        Ok(true)
    }

    fn check_empty_documents(&self, documents: u64) -> Result<()> {
        if documents <= FREE_EMPTY_DOCUMENTS + 100 * self.entries {
            return Ok(());
        }
        let message = format!("{documents} documents are too many for {} entries", self.entries);
        Err(Error::invalid(&self.header.file, message))
    }

    fn end(&mut self, runs: Runs) -> Result<Stage> {
        let (found, claimed) = (self.entries, self.header.entries);
        if found < claimed {
            let message = format!("the file is cut short: it has {found} of its {claimed} entries");
            return Err(Error::invalid(&self.header.file, message));
        }
        self.check_empty_documents(self.header.documents)?;
        Ok(Stage::Ending(runs.merge()?))
    }

    /// Looks at the start of the file. SciPy writes a term at a time, and that must be sorted.
    fn start(&mut self) -> Result<Stage> {
        const SAMPLE: usize = 1 << 16;
        while self.triplets.len() < SAMPLE && self.read_block()? {}
        let sample = &self.triplets[..self.triplets.len().min(SAMPLE)];
        if self.triplets.is_sorted_by_key(|entry| entry.0)
            && !sample.is_sorted_by_key(|entry| entry.1)
        {
            return Ok(Stage::Ordered);
        }
        let mut runs = Runs::default();
        loop {
            runs.add(&mut self.triplets)?;
            if !self.read_block()? {
                return self.end(runs);
            }
        }
    }

    fn next_chunk(&mut self) -> Result<Option<SparseRows>> {
        loop {
            match &mut self.stage {
                Stage::Starting => self.stage = self.start()?,
                Stage::Ordered if self.triplets.is_empty() => {
                    if !self.read_block()? {
                        self.stage = self.end(Runs::default())?;
                    }
                }
                Stage::Ordered => {
                    self.check_empty_documents(self.triplets[self.triplets.len() - 1].0.into())?;
                    for (document, term, count) in self.triplets.drain(..) {
                        while self.document < document {
                            self.rows.end_row_sorted();
                            self.document += 1;
                        }
                        self.rows.push_entry(term, count);
                    }
                    let unfinished = self.rows.split_off_unfinished();
                    return Ok(Some(std::mem::replace(&mut self.rows, unfinished)));
                }
                Stage::Ending(merge) => {
                    let mut rows = std::mem::take(&mut self.rows);
                    while rows.len() < CHUNK_DOCUMENTS
                        && u64::from(self.document) < self.header.documents
                    {
                        merge.take(self.document, &mut rows)?;
                        rows.end_row_sorted();
                        self.document += 1;
                    }
                    return Ok((!rows.is_empty()).then_some(rows));
                }
            }
        }
    }
}

impl<B: Iterator<Item = Result<Block>>> Iterator for Parser<B> {
    type Item = Result<SparseRows>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_chunk().transpose()
    }
}
