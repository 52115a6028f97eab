//! The state of learning, and one step of it.

mod start;
mod train;
mod updates;

pub use train::{Plan, Progress, Status};

use std::fmt;

use fearless_simd::Level;
use numerics::random::derive_seed;
use numerics::simd::BlockMatrix;
use numerics::sparse::SparseRows;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::batch::{Batch, check_counts};
use crate::error::ensure;
use crate::expectation::{self, Expectation};
use crate::inference::Inference;
use crate::shortlist::{self, schedule};
use crate::{Error, Method, Settings, Statistics, Topics, Update};

/// The batch size of the GS-OPT paper.
const PAPER_BATCH: usize = 5000;

/// Learns topics, batch by batch, by any [`Method`].
///
/// Terms that the model lacks are left out of a document, and an empty document teaches nothing.
/// A call that fails on bad counts leaves the learner as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Learner {
    settings: Settings,
    topics: Topics,
    batches: u64,
    /// Counted again on each pass.
    documents_seen: u64,
    /// Counted once.
    corpus_documents: u64,
    plan: Option<Plan>,
    #[serde(skip)]
    workspace: Workspace,
}

/// Memory kept between steps. It is no part of a learner's value.
struct Workspace {
    level: Level,
    findings: shortlist::Findings,
    buffers: expectation::Buffers,
    statistics: Statistics,
}

impl Learner {
    /// A learner over the terms `0..terms`, at its random start.
    ///
    /// # Errors
    /// If a setting is out of range, or does not apply to the method.
    pub fn new(settings: Settings, terms: usize) -> Result<Self, Error> {
        settings.check()?;
        let topics = start::empty_topics(&settings);
        let mut learner = Self {
            settings,
            topics,
            batches: 0,
            documents_seen: 0,
            corpus_documents: 0,
            plan: None,
            workspace: Workspace::default(),
        };
        learner.grow(terms);
        Ok(learner)
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings for the learning still to come. An unfinished [`Plan`] is kept.
    ///
    /// # Errors
    /// If one is out of range, or if the method, the number of topics or a prior differs.
    pub fn configure(&mut self, settings: Settings) -> Result<(), Error> {
        settings.check()?;
        let fixed = |settings: &Settings| (settings.method, settings.topics, settings.priors());
        ensure(
            fixed(&settings) == fixed(&self.settings),
            "a model keeps its method, its number of topics and its priors",
        )?;
        self.settings = settings;
        Ok(())
    }

    /// The topics so far.
    pub fn topics(&self) -> &Topics {
        &self.topics
    }

    /// The batches learned from.
    pub fn batches(&self) -> u64 {
        self.batches
    }

    /// The documents learned from, counted again on each pass.
    pub fn documents_seen(&self) -> u64 {
        self.documents_seen
    }

    /// Learns from documents that come once, in their order, in batches that suit the method.
    ///
    /// # Errors
    /// If a count is negative, too large or not a number.
    pub fn learn(&mut self, documents: &SparseRows) -> Result<(), Error> {
        documents
            .iter()
            .enumerate()
            .try_for_each(|(number, document)| check_counts(document, number))?;
        let (mut first, entries) = (0, documents.entries().len() as u64);
        while first < documents.len() {
            let size = self.settings.batch_size.unwrap_or_else(|| match self.settings.method {
                Method::Shortlist => schedule::stream_batch_size(
                    self.documents_seen,
                    documents.len() as u64,
                    entries,
                    self.settings.topics,
                ),
                _ => PAPER_BATCH,
            });
            let rows = (first..documents.len().min(first + size)).map(|row| documents.row(row));
            self.step_on(&Batch::new(rows, self.topics.terms())?);
            first += size;
        }
        Ok(())
    }

    /// Learns from one batch. It gives the same bytes as [`statistics`](Self::statistics) and then
    /// [`update`](Self::update), sooner.
    ///
    /// # Errors
    /// If a count is negative, too large or not a number.
    pub fn step(&mut self, batch: &SparseRows) -> Result<(), Error> {
        self.step_on(&Batch::new(batch.iter(), self.topics.terms())?);
        Ok(())
    }

    /// As [`step`](Self::step), with the method's update but another inference.
    ///
    /// # Errors
    /// If a count is bad, or the method is [`Method::Shortlist`], whose inference is its own.
    pub fn step_with(
        &mut self,
        inference: &dyn Inference,
        batch: &SparseRows,
    ) -> Result<(), Error> {
        let method = self.settings.method.to_string();
        let update =
            self.paper_update().ok_or(Error::DoesNotApply { name: "another inference", method })?;
        self.paper_step(update, inference, &Batch::new(batch.iter(), self.topics.terms())?);
        Ok(())
    }

    /// What a batch says about the present topics.
    ///
    /// # Errors
    /// If a count is negative, too large or not a number.
    pub fn statistics(&self, batch: &SparseRows) -> Result<Statistics, Error> {
        let batch = Batch::new(batch.iter(), self.topics.terms())?;
        let Workspace { level, mut findings, mut buffers, mut statistics } = self.workspace.clone();
        if let Some(update) = self.paper_update() {
            self.expectation(&*self.settings.inference(), &batch).sum(
                update,
                &mut buffers,
                &mut statistics,
            );
            return Ok(statistics);
        }
        let uses = findings.find(level, &self.topics, &batch, schedule::effort(&self.settings));
        let mut sums = BlockMatrix::zeros(batch.terms.len(), self.topics.topics());
        let rows = sums.blocks_mut().par_chunks_mut(self.topics.stored.width());
        rows.enumerate().for_each(|(slot, row)| findings.add_sums(&uses, slot, row));
        Ok(Statistics { tally: batch.tally(), terms: batch.terms, sums })
    }

    /// Changes the topics by the statistics of one batch.
    ///
    /// # Errors
    /// If they were made by a learner of another shape.
    pub fn update(&mut self, statistics: &Statistics) -> Result<(), Error> {
        let has_terms =
            statistics.terms.last().is_none_or(|&last| (last as usize) < self.topics.terms());
        let has_topics = statistics.sums.columns() == self.topics.topics();
        ensure(has_terms && has_topics, "the statistics belong to another model")?;
        match self.paper_update() {
            Some(update) => self.paper_blend(update, statistics),
            None => self.shortlist_blend(
                &statistics.terms,
                |slot, row| statistics.add_sums(slot, row),
                &statistics.tally,
            ),
        }
        Ok(())
    }

    fn paper_update(&self) -> Option<Update> {
        match self.settings.method {
            Method::Shortlist => None,
            Method::Pair(update, _) => Some(update),
            Method::Scvb0 => Some(Update::Online),
        }
    }

    fn expectation<'a>(
        &'a self,
        inference: &'a dyn Inference,
        batch: &'a Batch,
    ) -> Expectation<'a> {
        let seed = derive_seed(self.settings.seed, [Purpose::Inference as u64, self.batches]);
        Expectation { level: self.workspace.level, topics: &self.topics, inference, batch, seed }
    }

    fn step_on(&mut self, batch: &Batch) {
        if let Some(update) = self.paper_update() {
            return self.paper_step(update, &*self.settings.inference(), batch);
        }
        let (level, mut findings) =
            (self.workspace.level, std::mem::take(&mut self.workspace.findings));
        let uses = findings.find(level, &self.topics, batch, schedule::effort(&self.settings));
        self.shortlist_blend(
            &batch.terms,
            |slot, row| findings.add_sums(&uses, slot, row),
            &batch.tally(),
        );
        self.workspace.findings = findings;
    }

    fn paper_step(&mut self, update: Update, inference: &dyn Inference, batch: &Batch) {
        let mut buffers = std::mem::take(&mut self.workspace.buffers);
        let mut statistics = std::mem::take(&mut self.workspace.statistics);
        self.expectation(inference, batch).sum(update, &mut buffers, &mut statistics);
        self.paper_blend(update, &statistics);
        (self.workspace.buffers, self.workspace.statistics) = (buffers, statistics);
    }

    fn check(&self) -> Result<(), Error> {
        self.settings.check()?;
        let counters = [self.batches, self.documents_seen, self.corpus_documents];
        let fits = self.settings.topics == self.topics.topics()
            && counters.iter().all(|&count| count < 1 << 62);
        ensure(
            fits && self.plan.as_ref().is_none_or(|plan| plan.fits(&self.topics)),
            "the learner does not match its topics",
        )
    }
}

numerics::checked_serde!(Learner, Learner::check);

/// Keeps apart the random streams of one seed.
#[derive(Clone, Copy)]
enum Purpose {
    Start,
    Order,
    Inference,
}

impl Default for Workspace {
    fn default() -> Self {
        let (findings, buffers, statistics) = Default::default();
        Self { level: numerics::simd::level(), findings, buffers, statistics }
    }
}

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self { level: self.level, ..Self::default() }
    }
}

impl PartialEq for Workspace {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Planted, Shape};

    #[test]
    fn every_instruction_set_gives_the_same_bytes() {
        let planted = Planted::new(Shape { topics: 7, terms: 300, mean_length: 90.0 }, 1);
        let mut documents = planted.documents(0..40);
        documents.push_row((0..300).map(|term| (term, 1.5)));
        for method in Method::all() {
            let learn = |level| {
                let settings = Settings {
                    method,
                    batch_size: Some(25),
                    iterations: Some(9),
                    ..Settings::new(37)
                };
                let mut learner = Learner::new(settings, 300).unwrap();
                learner.workspace.level = level;
                learner.learn(&documents).unwrap();
                learner
            };
            let learners: Vec<Learner> = numerics::simd::levels().into_iter().map(learn).collect();
            assert!(learners.iter().all(|learner| *learner == learners[0]), "{method}");
        }
    }
}
