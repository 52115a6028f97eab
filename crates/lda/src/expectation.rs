//! Runs an [`Inference`] over a batch, and sums what it finds term by term.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use numerics::random::Stream;
use numerics::simd::{Block, BlockMatrix, LANES, flat, flat_mut};
use rayon::prelude::*;

use crate::batch::{Batch, Uses, pieces, runs};
use crate::inference::{Document, Inference, Scratch};
use crate::kernels::{TILE, add_rows, add_scaled, pad_into, prefetch_row, refill, share_out};
use crate::topics::{Reading, View};
use crate::{Statistics, Topics, Update};

const TASK_DOCUMENTS: usize = 32;
const TASK_TERMS: usize = 128;
/// Blocks of terms' shares held at once: 32 MB.
const SHARE_BLOCKS: usize = 1 << 19;

/// Memory that one batch leaves to the next.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    view: View,
    mixtures: BlockMatrix,
    shares: BlockMatrix,
}

/// One inference over one batch.
pub(crate) struct Expectation<'a> {
    pub(crate) level: Level,
    pub(crate) topics: &'a Topics,
    pub(crate) inference: &'a dyn Inference,
    pub(crate) batch: &'a Batch,
    pub(crate) seed: u64,
}

/// Every document's mixture, one after another.
pub(crate) fn infer(
    topics: &Topics,
    inference: &dyn Inference,
    batch: &Batch,
    seed: u64,
) -> Vec<f32> {
    let level = numerics::simd::level();
    let Buffers { mut view, mut mixtures, .. } = Buffers::default();
    view.read(level, topics, &batch.terms, Reading::Mean);
    Expectation { level, topics, inference, batch, seed }.infer(
        &view,
        0..batch.len(),
        &mut mixtures,
        None,
    );
    (0..batch.len()).map(|document| mixtures.values(document)).collect::<Vec<_>>().concat()
}

impl Expectation<'_> {
    /// Overwrites `statistics` with the sums that `update` needs.
    pub(crate) fn sum(&self, update: Update, buffers: &mut Buffers, statistics: &mut Statistics) {
        let (batch, Buffers { view, mixtures, shares }) = (self.batch, buffers);
        let is_bayesian = update != Update::MaximumLikelihood;
        let wants_logs = is_bayesian && self.inference.reads_expected_logs();
        let reading = if wants_logs { Reading::ExpectedLog } else { Reading::Mean };
        statistics.terms.clone_from(&batch.terms);
        statistics.tally = batch.tally();
        let sums = &mut statistics.sums;
        rayon::join(
            || view.read(self.level, self.topics, &batch.terms, reading),
            || sums.recycle(batch.terms.len(), self.topics.topics()),
        );
        let width = sums.width();

        if is_bayesian && self.inference.shares_terms() {
            sums.blocks_mut().fill(Block::ZERO);
            for documents in self.parts(SHARE_BLOCKS / width) {
                let first = batch.start(documents.start);
                shares.recycle(batch.start(documents.end) - first, self.topics.topics());
                let (uses, ()) = rayon::join(
                    || {
                        batch.uses(documents.clone(), |document, place, count| {
                            ((batch.start(document) + place - first) as u32, count)
                        })
                    },
                    || self.infer(view, documents.clone(), mixtures, Some(shares.blocks_mut())),
                );
                sums.blocks_mut().par_chunks_mut(TASK_TERMS * width).enumerate().for_each(|(task, rows)| {
                    dispatch!(self.level, simd => add_shares(simd, &uses, shares, task * TASK_TERMS, rows));
                });
            }
        } else {
            let (uses, ()) = rayon::join(
                || batch.uses(0..batch.len(), |document, _, count| (document as u32, count)),
                || self.infer(view, 0..batch.len(), mixtures, None),
            );
            let view = is_bayesian.then_some(&view.rows);
            sums.blocks_mut().par_chunks_mut(TASK_TERMS * width).enumerate().for_each(|(task, rows)| {
                dispatch!(self.level, simd => sum_mixtures(simd, &uses, mixtures, view, task * TASK_TERMS, rows));
            });
        }
    }

    /// Runs of documents with about this many entries.
    fn parts(&self, entries: usize) -> Vec<Range<usize>> {
        let documents: Vec<usize> = (0..self.batch.len()).collect();
        let part = |&document: &usize| self.batch.start(document) / entries;
        documents
            .chunk_by(|a, b| part(a) == part(b))
            .map(|run| run[0]..run[0] + run.len())
            .collect()
    }

    /// Fills a row of `mixtures` for each of `documents`, and a row of `shares` for each entry.
    fn infer(
        &self,
        view: &View,
        documents: Range<usize>,
        mixtures: &mut BlockMatrix,
        shares: Option<&mut [Block]>,
    ) {
        let (batch, topics, width) = (self.batch, self.topics.topics(), view.rows.width());
        let prior = self.topics.prior_blocks();
        let prior_total: f64 = self.topics.prior.iter().sum();
        mixtures.recycle(documents.len(), topics);
        let tasks = runs(documents, TASK_DOCUMENTS);
        let share_width = if shares.is_some() { width } else { 0 };
        let lengths = tasks
            .iter()
            .map(|task| (batch.start(task.end) - batch.start(task.start)) * share_width);
        let shares = pieces(shares.unwrap_or_default(), lengths);
        let outputs = mixtures.blocks_mut().par_chunks_mut(TASK_DOCUMENTS * width).zip(shares);
        tasks.into_par_iter().zip(outputs).for_each_init(
            <(Scratch, Vec<&[Block]>, Vec<&[Block]>, Vec<Block>)>::default,
            |(scratch, rows, upcoming, counts), (task, (mixtures, mut shares))| {
                let look_up = |document: usize, rows: &mut Vec<_>| {
                    rows.clear();
                    if document < task.end {
                        rows.extend(
                            batch
                                .document(document)
                                .indices
                                .iter()
                                .map(|&slot| view.rows.row(slot as usize)),
                        );
                    }
                };
                look_up(task.start, upcoming);
                for (number, mixture) in task.clone().zip(mixtures.chunks_exact_mut(width)) {
                    std::mem::swap(rows, upcoming);
                    look_up(number + 1, upcoming);
                    let (len, mixture) = (rows.len(), &mut flat_mut(mixture)[..topics]);
                    if len == 0 {
                        mixture
                            .iter_mut()
                            .zip(&self.topics.prior)
                            .for_each(|(share, prior)| *share = (prior / prior_total) as f32);
                        continue;
                    }
                    rows.resize(len.next_multiple_of(TILE), rows[0]);
                    pad_into(batch.document(number).values, counts);
                    let stream = Stream::keyed(self.seed, &[batch.fingerprint(number)]);
                    let document = Document {
                        rows,
                        upcoming,
                        counts,
                        len,
                        prior: &prior,
                        topics,
                        stream,
                        level: self.level,
                    };
                    self.inference.infer(&document, scratch, mixture);
                    if share_width > 0 {
                        let own =
                            shares.split_off_mut(..len * width).expect("a row for each entry");
                        own.copy_from_slice(scratch.shares.blocks());
                    }
                }
            },
        );
    }
}

/// Adds `count·share` over each term's uses.
#[simd]
fn add_shares<S: Simd>(
    simd: S,
    uses: &Uses<(u32, f32)>,
    shares: &BlockMatrix,
    first_slot: usize,
    rows: &mut [Block],
) {
    for (slot, row) in (first_slot..).zip(rows.chunks_exact_mut(shares.width())) {
        for &(entry, count) in uses.of(slot) {
            add_scaled(simd, row, count, shares.row(entry as usize));
        }
    }
}

/// Sums `count·φ` over each term's uses, with `φ ∝ mixture ∘ view`; or `count·mixture` if there
/// is no view.
#[simd]
fn sum_mixtures<S: Simd>(
    simd: S,
    uses: &Uses<(u32, f32)>,
    mixtures: &BlockMatrix,
    view: Option<&BlockMatrix>,
    first_slot: usize,
    rows: &mut [Block],
) {
    let (mut users, mut counts) = (Vec::new(), Vec::new());
    for (slot, row) in (first_slot..).zip(rows.chunks_exact_mut(mixtures.width())) {
        let uses = uses.of(slot);
        users.clear();
        refill(&mut counts, uses.len().div_ceil(LANES), 0.0);
        users.extend(uses.iter().map(|&(document, _)| mixtures.row(document as usize)));
        flat_mut(&mut counts).iter_mut().zip(uses).for_each(|(lane, &(_, count))| *lane = count);
        users.resize(uses.len().next_multiple_of(TILE), users[0]);
        if let Some(view) = view {
            prefetch_row(view.row((slot + 2).min(view.rows() - 1)));
            share_out(simd, &users, &counts, view.row(slot), row);
        } else {
            row.fill(Block::ZERO);
            add_rows(simd, &users, flat(&counts), row);
        }
    }
}
