//! Documents that can be read more than once.

use numerics::random::Stream;
use numerics::sparse::SparseRows;

use crate::Error;

/// A source of documents for [`Learner::train`](crate::Learner::train).
pub trait Corpus {
    /// What reading can fail with. The learner's own errors are turned into it.
    type Error: From<Error>;

    /// Starts again from the first document. With a seed, the order should be random and should
    /// depend on that seed alone; without one, any order will do.
    ///
    /// # Errors
    /// If the documents cannot be read.
    fn start_pass(&mut self, seed: Option<u64>) -> Result<(), Self::Error>;

    /// Replaces the contents of `batch` with the next `size` documents, or with all that are left.
    /// Returns whether there were any.
    ///
    /// # Errors
    /// If the documents cannot be read.
    fn next_batch(&mut self, size: usize, batch: &mut SparseRows) -> Result<bool, Self::Error>;
}

/// Documents in memory, in a new order on each pass.
#[derive(Clone, Debug)]
pub struct Shuffled<'a> {
    documents: &'a SparseRows,
    /// Those still to come, the next one last.
    order: Vec<usize>,
}

impl<'a> Shuffled<'a> {
    /// A corpus of `documents`.
    pub fn new(documents: &'a SparseRows) -> Self {
        Self { documents, order: Vec::new() }
    }
}

impl Corpus for Shuffled<'_> {
    type Error = Error;

    fn start_pass(&mut self, seed: Option<u64>) -> Result<(), Error> {
        self.order.clear();
        self.order.extend((0..self.documents.len()).rev());
        if let Some(seed) = seed {
            Stream::new(seed).shuffle(&mut self.order);
        }
        Ok(())
    }

    fn next_batch(&mut self, size: usize, batch: &mut SparseRows) -> Result<bool, Error> {
        batch.clear();
        let next = self.order.drain(self.order.len().saturating_sub(size)..).rev();
        batch.extend(next.map(|document| self.documents.row(document)));
        Ok(!batch.is_empty())
    }
}
