//! Documents counted once and kept for many passes, on disk if they are many.

use std::path::PathBuf;

use formats::spill::{Batch, Order, Spill, Store};
use numerics::sparse::SparseRows;
use text::{Counts, Vocabulary};

use super::collect::{Start, collect_counts, count_texts};
use super::error::{Error, Result, unsuitable};
use super::notes::{NoteTaker, Notes};
use super::source::{Content, Source};
use super::terms::{Chunk, Terms};
use super::{GroupBy, Grouping, Model, Observer};

/// Long documents can support more topics than there are documents: one for so many words.
const WORDS_PER_TOPIC: f64 = 200.0;

/// The documents that one thread counts, or one round infers, at a time.
pub(super) const CHUNK_DOCUMENTS: usize = 512;

/// What a [`Corpus`] keeps of each document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Its counts, which are all that training needs.
    Counts,
    /// Also its id, its kept values and the start of its text, for a report.
    Excerpts,
}

/// The size of a corpus.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Size {
    /// The number of documents, empty ones included.
    pub documents: u64,
    /// The number of documents with no known word.
    pub empty_documents: u64,
    /// The number of words that are terms of the model.
    pub words: f64,
    /// The number of words that are neither terms nor stop words.
    pub unseen_words: f64,
}

impl Size {
    /// The number of documents that have a known word.
    pub fn documents_with_words(&self) -> u64 {
        self.documents.saturating_sub(self.empty_documents)
    }

    pub(super) fn include(&mut self, other: Self) {
        self.documents = self.documents.saturating_add(other.documents);
        self.empty_documents = self.empty_documents.saturating_add(other.empty_documents);
        self.words += other.words;
        self.unseen_words += other.unseen_words;
    }

    pub(super) fn add(&mut self, counts: &Counts) {
        for (row, &unseen) in counts.rows.iter().zip(&counts.unseen) {
            self.documents += 1;
            self.empty_documents += u64::from(row.is_empty());
            self.words += row.total();
            self.unseen_words += f64::from(unseen);
        }
    }
}

/// Counted documents with their vocabulary, ready to be learned from.
#[derive(Clone, Debug)]
pub struct Corpus {
    pub(super) terms: Terms,
    /// The documents that are not empty, each with its place among all as its payload.
    pub(super) rows: Store,
    pub(super) size: Size,
    pub(super) name: PathBuf,
    notes: Option<Notes>,
}

/// Collects the rows of a corpus.
#[derive(Default)]
pub(super) struct Collector {
    rows: Spill,
    pub(super) size: Size,
}

impl Collector {
    pub(super) fn add(&mut self, counts: &Counts) -> Result<()> {
        for (row, place) in
            counts.rows.iter().zip(self.size.documents..).filter(|(row, _)| !row.is_empty())
        {
            self.rows.push(row, &place.to_le_bytes())?;
        }
        self.size.add(counts);
        Ok(())
    }

    pub(super) fn finish(self, terms: Terms, name: PathBuf) -> Result<Corpus> {
        Ok(Corpus { terms, rows: self.rows.finish()?, size: self.size, name, notes: None })
    }
}

impl Corpus {
    /// Reads `source`, learning a vocabulary from it if it is text.
    ///
    /// # Errors
    /// If it cannot be read, no term is left, `settings` are given for counts, or `observer`
    /// stops the job.
    pub fn read(
        source: &mut Source,
        settings: &text::Settings,
        detail: Detail,
        observer: Observer<'_>,
    ) -> Result<Self> {
        settings.check()?;
        match Self::build(source, Start::Settings(settings), detail, observer) {
            Err(Error::Text(error)) => unsuitable(format!("{}: {error}", source.name.display())),
            corpus => corpus,
        }
    }

    /// Reads further documents as `model` reads them, adding their frequent new words to a copy
    /// of its vocabulary.
    ///
    /// # Errors
    /// If they cannot be read or do not suit the model, or `observer` stops the job.
    pub fn extending(
        model: &Model,
        source: &mut Source,
        detail: Detail,
        observer: Observer<'_>,
    ) -> Result<Self> {
        Self::build(source, Start::Terms(&model.terms), detail, observer)
    }

    fn build(
        source: &mut Source,
        start: Start<'_>,
        detail: Detail,
        observer: Observer<'_>,
    ) -> Result<Self> {
        let (mut collector, text_columns) = (Collector::default(), source.text_columns().to_vec());
        let mut notes = (detail == Detail::Excerpts).then(NoteTaker::new);
        let mut terms = match &mut source.content {
            Content::Text(texts) => {
                count_texts(texts, start, notes.as_mut(), &mut collector, observer)?
            }
            Content::Counts(counted) => {
                notes = None;
                collect_counts(counted, start, &mut collector, observer)?
            }
        };
        if terms.text_columns.is_empty() {
            terms.text_columns = text_columns;
        }
        let notes = notes.map(NoteTaker::finish).transpose()?;
        Ok(Self { notes, ..collector.finish(terms, source.name.clone())? })
    }

    /// Its size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Its terms, and how text is turned into them.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.terms.vocabulary
    }

    /// Refuses more topics than these documents could tell apart.
    ///
    /// # Errors
    /// If there are more topics than terms, or than both the documents and their length allow.
    pub fn check_supports(&self, topics: usize) -> Result<()> {
        let (documents, words, terms) =
            (self.size.documents_with_words(), self.size.words, self.terms.names().len());
        let most = terms.min((documents as usize).max((words / WORDS_PER_TOPIC) as usize));
        if topics <= most || documents == 0 {
            return Ok(());
        }
        unsuitable(format!(
            "{topics} topics are more than the data supports (documents: {documents}, words: {words:.0}, \
             terms: {terms}); use -k {most} at the most, or add documents"
        ))
    }

    /// Fails now if a report could not group the documents `by` their last kept column.
    ///
    /// # Errors
    /// As for [`Grouping::add`] and [`Grouping::finish`].
    pub fn check_groups(&self, by: GroupBy) -> Result<()> {
        let mut grouping = Grouping::new(by, 0, &self.name);
        self.for_each_chunk(|chunk| grouping.add(&super::Inferred::without_topics(chunk)))?;
        grouping.finish().map(drop)
    }

    /// The counts of the documents that are not empty, in order, `size` at a time.
    pub fn batches(&self, size: usize) -> impl Iterator<Item = Result<SparseRows>> + use<> {
        let mut pass = self.rows.pass(Order::Original);
        std::iter::from_fn(move || {
            let mut rows = SparseRows::new();
            pass.next_rows(size, &mut rows)
                .map(|any| any.then_some(rows))
                .map_err(Error::from)
                .transpose()
        })
    }

    /// Every document in order, with an excerpt for its text. Unseen words are not kept.
    pub(super) fn for_each_chunk(&self, mut visit: impl FnMut(Chunk) -> Result<()>) -> Result<()> {
        let (mut pass, mut notes) =
            (self.rows.pass(Order::Original), self.notes.as_ref().map(Notes::read));
        let mut next = Batch::default();
        pass.next_batch(1, &mut next)?;
        let length = CHUNK_DOCUMENTS * rayon::current_num_threads();
        for start in (0..self.size.documents).step_by(length) {
            let mut rows = SparseRows::new();
            for place in (start..self.size.documents).take(length) {
                if !next.is_empty() && next.payload(0) == place.to_le_bytes() {
                    rows.push(next.rows().row(0));
                    pass.next_batch(1, &mut next)?;
                } else {
                    rows.end_row();
                }
            }
            let mut chunk = Chunk::of_counts(Counts::from(rows), start);
            if let Some(notes) = &mut notes {
                chunk.documents = notes.take(chunk.documents.len())?;
            }
            visit(chunk)?;
        }
        Ok(())
    }
}
