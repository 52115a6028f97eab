//! Passes over a whole corpus.

use std::ops::ControlFlow;

use numerics::random::derive_seed;
use numerics::simd::BlockMatrix;
use numerics::sparse::SparseRows;
use serde::{Deserialize, Serialize};

use super::{Learner, PAPER_BATCH, Purpose};
use crate::batch::Batch;
use crate::error::ensure;
use crate::shortlist::schedule;
use crate::topics::holds_weights;
use crate::{Census, Corpus, Error, Method, Shuffled, Topics};

/// Documents that are counted or skipped at once.
const READING_BATCH: usize = 1024;

/// Passes over a counted corpus that are under way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub(super) census: Census,
    passes: usize,
    batch_size: usize,
    /// Documents so far, over all passes.
    pub(super) seen: u64,
    seed: u64,
    /// What earlier corpora taught, which these passes must not wear away.
    pub(super) settled: Option<BlockMatrix>,
}

impl Plan {
    /// The number of passes.
    pub fn passes(&self) -> usize {
        self.passes
    }

    /// The documents in a batch.
    pub fn batch_size(&self) -> usize {
        self.batch_size
    }

    /// The pass under way, from 0.
    pub fn pass(&self) -> usize {
        (self.seen / self.census.documents()) as usize
    }

    fn planned(&self) -> u64 {
        self.census.documents().saturating_mul(self.passes as u64)
    }

    pub(super) fn share_done(&self) -> f64 {
        self.seen as f64 / self.planned() as f64
    }

    pub(super) fn fits(&self, topics: &Topics) -> bool {
        let is_sound =
            |settled: &BlockMatrix| settled.columns() == topics.topics() && holds_weights(settled);
        self.batch_size > 0
            && self.seen < self.planned().min(1 << 62)
            && self.settled.as_ref().is_none_or(is_sound)
    }
}

/// How far [`Learner::train`] has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// The pass that the last batch belonged to, from 0.
    pub pass: usize,
    /// The number of passes.
    pub passes: usize,
    /// Whether that batch was the last of its pass.
    pub ends_pass: bool,
    /// Documents so far, over all passes.
    pub seen: u64,
    /// Documents over all passes, once they are done.
    pub planned: u64,
    /// The learner, which can be scored or saved.
    pub learner: &'a Learner,
}

/// Why [`Learner::train`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Every pass was made.
    Finished,
    /// The observer stopped it. Training on the same corpus goes on from there.
    Stopped,
}

impl Learner {
    /// The passes under way, if any.
    pub fn plan(&self) -> Option<&Plan> {
        self.plan.as_ref()
    }

    /// Plans passes over a counted corpus. The steps or updates that follow are taken as those
    /// passes, until they have covered all the documents of the last.
    ///
    /// An unfinished plan for the same documents is kept. Other documents add to what the model
    /// has learned.
    ///
    /// # Errors
    /// If no document has a term of the model.
    pub fn begin(&mut self, census: Census) -> Result<&Plan, Error> {
        ensure(
            census.tokens() > 0.0 && census.documents() > 0,
            "no document has any of the model's terms",
        )?;
        let unfinished =
            self.plan.take().filter(|plan| plan.census.counts_the_same_documents(&census));
        let plan = unfinished.unwrap_or_else(|| {
            let (mut passes, mut batch_size, mut settled) = (1, PAPER_BATCH, None);
            if self.settings.method == Method::Shortlist {
                (passes, batch_size) = (
                    schedule::passes(&census),
                    schedule::batch_size(&census, self.settings.topics),
                );
                settled = (self.batches > 0).then(|| self.topics.stored.clone());
                self.make_room_for(&census);
            }
            self.corpus_documents += census.documents();
            Plan {
                passes: self.settings.passes.unwrap_or(passes),
                batch_size: self.settings.batch_size.unwrap_or(batch_size),
                seed: derive_seed(self.settings.seed, [Purpose::Order as u64, self.batches]),
                seen: 0,
                census,
                settled,
            }
        });
        Ok(self.plan.insert(plan))
    }

    /// Learns from documents in memory: [`train`](Self::train) on [`Shuffled`].
    ///
    /// # Errors
    /// If a count is bad, or no document has a term of the model.
    pub fn fit(&mut self, documents: &SparseRows) -> Result<(), Error> {
        self.train(&mut Shuffled::new(documents), |_| ControlFlow::Continue(())).map(drop)
    }

    /// Counts the corpus, [`begin`](Self::begin)s a plan and carries it out.
    ///
    /// The calling thread reads each batch while the pool learns from the one before. `observer`
    /// is called after each batch, and may stop the training.
    ///
    /// # Errors
    /// If the corpus fails, changes between passes, has a bad count, or has no term of the model.
    pub fn train<C: Corpus>(
        &mut self,
        corpus: &mut C,
        mut observer: impl FnMut(Progress<'_>) -> ControlFlow<()>,
    ) -> Result<Status, C::Error> {
        let (terms, mut rows) = (self.topics.terms(), SparseRows::new());
        let mut census = Census::new(terms);
        corpus.start_pass(None)?;
        while corpus.next_batch(READING_BATCH, &mut rows)? {
            census.add(&rows)?;
        }
        let plan = self.begin(census)?;
        let (passes, planned, mut seen) = (plan.passes, plan.planned(), plan.seen);
        let (documents, batch_size, seed) = (plan.census.documents(), plan.batch_size, plan.seed);

        let mut is_resuming = true;
        let mut read = |seen: u64| -> Result<Batch, C::Error> {
            let mut next = |corpus: &mut C, size: u64| {
                corpus.next_batch(size as usize, &mut rows)?;
                Ok::<_, C::Error>(ensure(
                    rows.len() as u64 == size,
                    "the corpus changed between passes",
                )?)
            };
            let done = seen % documents;
            if std::mem::take(&mut is_resuming) || done == 0 {
                corpus.start_pass(Some(derive_seed(seed, [seen / documents])))?;
                for first in (0..done).step_by(batch_size) {
                    next(corpus, (done - first).min(batch_size as u64))?;
                }
            }
            next(corpus, (documents - done).min(batch_size as u64))?;
            Ok(Batch::new(rows.iter(), terms)?)
        };
        let mut upcoming = Some(read(seen)?);
        while let Some(batch) = upcoming {
            let pass = (seen / documents) as usize;
            seen += batch.len() as u64;
            upcoming = rayon::in_place_scope(|scope| {
                scope.spawn(|_| self.step_on(&batch));
                (seen < planned).then(|| read(seen)).transpose()
            })?;
            let progress = Progress {
                pass,
                passes,
                ends_pass: seen % documents == 0,
                seen,
                planned,
                learner: self,
            };
            if observer(progress).is_break() && upcoming.is_some() {
                return Ok(Status::Stopped);
            }
        }
        self.workspace = self.workspace.clone();
        Ok(Status::Finished)
    }
}
