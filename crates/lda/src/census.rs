//! The counts of a whole corpus.

use numerics::random::derive_seed;
use numerics::sparse::{SparseRows, fingerprint};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::batch::check_counts;
use crate::error::ensure;

/// How large a corpus is, and how often it uses each term.
///
/// [`Learner::train`](crate::Learner::train) takes its own. Take one yourself, in parts if the
/// corpus lies on several machines, for [`Learner::begin`](crate::Learner::begin).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Census {
    term_counts: Vec<f64>,
    documents: u64,
    entries: u64,
    /// A hash of the documents that ignores their order.
    identity: u64,
}

impl Census {
    /// An empty census of the terms `0..terms`. Others are left out.
    pub fn new(terms: usize) -> Self {
        Self { term_counts: vec![0.0; terms], documents: 0, entries: 0, identity: 0 }
    }

    /// Counts more documents.
    ///
    /// # Errors
    /// If a count is negative, too large or not a number; then nothing is counted.
    pub fn add(&mut self, documents: &SparseRows) -> Result<(), Error> {
        documents
            .iter()
            .enumerate()
            .try_for_each(|(number, document)| check_counts(document, number))?;
        let hashes = documents.iter().map(|document| derive_seed(fingerprint(document.iter()), []));
        let count_terms = || {
            for (term, count) in documents.entries().iter() {
                if let Some(total) = self.term_counts.get_mut(term as usize) {
                    *total += f64::from(count);
                }
            }
        };
        self.identity =
            rayon::join(|| hashes.fold(self.identity, u64::wrapping_add), count_terms).0;
        self.documents += documents.len() as u64;
        self.entries += documents.entries().len() as u64;
        Ok(())
    }

    /// Adds the census of other documents.
    pub fn merge(&mut self, other: &Self) {
        self.term_counts.resize(self.term_counts.len().max(other.term_counts.len()), 0.0);
        self.term_counts
            .iter_mut()
            .zip(&other.term_counts)
            .for_each(|(total, count)| *total += count);
        self.documents += other.documents;
        self.entries += other.entries;
        self.identity = self.identity.wrapping_add(other.identity);
    }

    /// The number of documents, empty ones included.
    pub fn documents(&self) -> u64 {
        self.documents
    }

    /// The sum over documents of their distinct terms.
    pub fn entries(&self) -> u64 {
        self.entries
    }

    /// The sum of all counts.
    pub fn tokens(&self) -> f64 {
        self.term_counts.iter().sum()
    }

    /// Each term's count.
    pub fn term_counts(&self) -> &[f64] {
        &self.term_counts
    }

    #[inline(always)]
    pub(crate) fn count_of(&self, term: usize) -> f32 {
        self.term_counts.get(term).map_or(0.0, |&count| count as f32)
    }

    pub(crate) fn counts_the_same_documents(&self, other: &Self) -> bool {
        (self.documents, self.entries, self.identity)
            == (other.documents, other.entries, other.identity)
    }

    fn check(&self) -> Result<(), Error> {
        let is_sound = self.term_counts.iter().all(|count| (0.0..1e20).contains(count));
        ensure(is_sound && self.documents.max(self.entries) < 1 << 56, "the census is damaged")
    }
}

numerics::checked_serde!(Census, Census::check);
