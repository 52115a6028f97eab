//! Parsimon's own learner: collapsed inference on a short list of topics for each document.
//!
//! A document's terms vote for a list ([`screen`]), its tokens are shared among the listed topics
//! ([`rounds`]), and each term's row moves towards its shares at a rate of its own ([`schedule`]).

mod rounds;
pub(crate) mod schedule;
mod screen;

pub(crate) use schedule::priors;

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use numerics::simd::{Block, LANES, exp, flat_mut, prefetch};
use rayon::prelude::*;

use crate::Topics;
use crate::batch::{Batch, Uses, pieces, runs};
use crate::inference::normalize;
use crate::kernels::{pad_into, prefetch_row, refill};
use crate::statistics::Tally;
use screen::{List, Screen};

const TASK_DOCUMENTS: usize = 16;

/// How hard inference tries.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// Blocks of topics to list beyond what a document's length calls for.
    pub(crate) spare_blocks: usize,
    pub(crate) rounds: usize,
}

/// For [`Topics::infer`], where a document is seen once.
const THOROUGH: Effort = Effort { spare_blocks: 1, rounds: 12 };

/// Where a document's results start.
#[derive(Clone, Copy, Debug, Default)]
struct Start {
    list: usize,
    /// Shares lie in tiles of 16 entries: for each tile, one for each block of the list.
    tile: usize,
}

/// What inference found in a batch. Its memory serves the next batch too.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    screen: Screen,
    /// For each document, and one past the last.
    starts: Vec<Start>,
    lists: Vec<List>,
    /// The expected count of each listed topic.
    counts: Vec<Block>,
    shares: Vec<[Block; LANES]>,
}

/// One entry's shares.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Use {
    document: u32,
    /// The first of its blocks; the others follow a tile apart.
    block: u32,
}

/// Every document's mixture, one after another.
pub(crate) fn infer(topics: &Topics, batch: &Batch) -> Vec<f32> {
    let (level, mut findings) = (numerics::simd::level(), Findings::default());
    findings.screen.read(level, topics, &batch.terms);
    let count = topics.topics();
    let prior: Vec<f32> = topics.prior.iter().map(|&prior| prior as f32).collect();
    let mut mixtures = vec![0.0; batch.len() * count];
    let tasks = runs(0..batch.len(), TASK_DOCUMENTS)
        .into_par_iter()
        .zip(mixtures.par_chunks_mut(TASK_DOCUMENTS * count));
    let job = Job { topics, batch, screen: &findings.screen, rounds: THOROUGH.rounds };
    tasks.for_each_init(<(Scratch, Vec<List>, Vec<Block>, Vec<[Block; LANES]>)>::default, |(scratch, list, counts, shares), (documents, mixtures)| {
        for (document, mixture) in documents.zip(mixtures.chunks_exact_mut(count)) {
            let size = size_of_results(topics, batch, document, THOROUGH);
            list.resize(size.list, List::default());
            counts.resize(size.list, Block::ZERO);
            shares.resize(size.tile, [Block::ZERO; LANES]);
            dispatch!(level, simd => infer_one(simd, &job, document, scratch, list, counts, shares));
            mixture.copy_from_slice(&prior);
            for (&topic, &found) in list.as_flattened().iter().zip(numerics::simd::flat(counts)).take(count) {
                mixture[usize::from(topic)] += found.max(0.0);
            }
            normalize(mixture);
        }
    });
    mixtures
}

/// The blocks of a document's list, and the tiles of its shares.
fn size_of_results(topics: &Topics, batch: &Batch, document: usize, effort: Effort) -> Start {
    let entries = batch.start(document + 1) - batch.start(document);
    let blocks = (schedule::list_blocks(entries) + effort.spare_blocks).min(topics.stored.width());
    let list = if entries == 0 { 0 } else { blocks };
    Start { list, tile: list * entries.div_ceil(LANES) }
}

impl Findings {
    /// Infers every document, and returns the uses of each term.
    pub(crate) fn find(
        &mut self,
        level: Level,
        topics: &Topics,
        batch: &Batch,
        effort: Effort,
    ) -> Uses<Use> {
        let Self { screen, starts, lists, counts, shares } = self;
        let mut end = Start::default();
        starts.clear();
        starts.push(end);
        for document in 0..batch.len() {
            let size = size_of_results(topics, batch, document, effort);
            end = Start { list: end.list + size.list, tile: end.tile + size.tile };
            starts.push(end);
        }
        lists.resize(end.list, List::default());
        counts.resize(end.list, Block::ZERO);
        shares.resize(end.tile.max(shares.len()), [Block::ZERO; LANES]);

        let describe = |document: usize, place: usize, _| {
            let (start, blocks) =
                (starts[document].tile, starts[document + 1].list - starts[document].list);
            Use {
                document: document as u32,
                block: ((start + place / LANES * blocks) * LANES + place % LANES) as u32,
            }
        };
        let infer_all = || {
            screen.read(level, topics, &batch.terms);
            let job = Job { topics, batch, screen, rounds: effort.rounds };
            let tasks = runs(0..batch.len(), TASK_DOCUMENTS);
            let list_lengths =
                || tasks.iter().map(|task| starts[task.end].list - starts[task.start].list);
            let shares = pieces(
                shares,
                tasks.iter().map(|task| starts[task.end].tile - starts[task.start].tile),
            );
            let outputs =
                (&tasks, pieces(lists, list_lengths()), pieces(counts, list_lengths()), shares);
            outputs.into_par_iter().for_each_init(Scratch::default, |scratch, (task, lists, counts, shares)| {
                let first = starts[task.start];
                for document in task.clone() {
                    let (from, to) = (starts[document], starts[document + 1]);
                    let (list, tiles) = (from.list - first.list..to.list - first.list, from.tile - first.tile..to.tile - first.tile);
                    let (list, counts, shares) = (&mut lists[list.clone()], &mut counts[list], &mut shares[tiles]);
                    dispatch!(level, simd => infer_one(simd, &job, document, scratch, list, counts, shares));
                }
            });
        };
        rayon::join(|| batch.uses(0..batch.len(), describe), infer_all).0
    }

    fn list_of(&self, document: usize) -> Range<usize> {
        self.starts[document].list..self.starts[document + 1].list
    }

    /// Adds the shares of the term in `slot` to `row`.
    #[inline(always)]
    pub(crate) fn add_sums(&self, uses: &Uses<Use>, slot: usize, row: &mut [Block]) {
        /// How many uses ahead a block of shares is prefetched.
        const AHEAD: usize = 16;
        let (row, shares) = (flat_mut(row), self.shares.as_flattened());
        for index in uses.span(slot) {
            prefetch(&shares[uses.all[(index + AHEAD).min(uses.all.len() - 1)].block as usize]);
            let Use { document, block } = uses.all[index];
            for (plane, list) in self.lists[self.list_of(document as usize)].iter().enumerate() {
                for (&topic, share) in list.iter().zip(&shares[block as usize + plane * LANES].0) {
                    row[usize::from(topic)] += share;
                }
            }
        }
    }

    pub(crate) fn tally(&self, level: Level, topics: &Topics, batch: &Batch) -> Tally {
        let mut users = vec![0.0; topics.stored.width() * LANES];
        dispatch!(level, simd => count_users(simd, &self.lists, &self.counts, &mut users));
        users.truncate(topics.topics());
        Tally { documents: batch.len() as u64, tokens: batch.tokens(), users }
    }
}

/// A document uses a topic with the chance that a Poisson count of that mean is not zero.
#[simd]
fn count_users<S: Simd>(simd: S, lists: &[List], counts: &[Block], users: &mut [f64]) {
    for (list, counts) in lists.iter().zip(counts) {
        let mut unused = Block::ZERO;
        unused.store(exp(-counts.load(simd).max(0.0)));
        list.iter().zip(unused.0).for_each(|(&topic, unused)| {
            users[usize::from(topic)] += f64::from(1.0 - unused).max(0.0)
        });
    }
}

struct Job<'a> {
    topics: &'a Topics,
    batch: &'a Batch,
    screen: &'a Screen,
    rounds: usize,
}

#[derive(Default)]
struct Scratch {
    votes: Vec<Block>,
    entry_counts: Vec<Block>,
    prior: Vec<Block>,
    /// The listed topics' probabilities, laid out as the shares are.
    weights: Vec<[Block; LANES]>,
}

#[simd]
fn infer_one<S: Simd>(
    simd: S,
    job: &Job<'_>,
    document: usize,
    scratch: &mut Scratch,
    list: &mut [List],
    counts: &mut [Block],
    shares: &mut [[Block; LANES]],
) {
    /// How many entries ahead a row of the model is prefetched.
    const AHEAD: usize = 8;
    let (entries, screen) = (job.batch.document(document), job.screen);
    if entries.is_empty() {
        return;
    }
    let row_at = |entry: usize| {
        job.topics
            .stored
            .row(job.batch.terms[entries.indices[entry.min(entries.len() - 1)] as usize] as usize)
    };
    (0..AHEAD).for_each(|entry| prefetch_row(row_at(entry)));
    screen.choose(simd, entries, &mut scratch.votes, list);

    let blocks = list.len();
    refill(&mut scratch.prior, blocks, 0.0);
    scratch.weights.resize(shares.len().max(scratch.weights.len()), [Block::ZERO; LANES]);
    let weights = &mut scratch.weights[..shares.len()];
    for (plane, topics) in list.iter().enumerate() {
        scratch.prior[plane] = screen::pick(&screen.prior, topics);
        let gain = screen::pick(&screen.gains, topics).load(simd);
        let floor = screen::pick(&screen.floors, topics).load(simd);
        for (tile, weights) in weights.iter_mut().skip(plane).step_by(blocks).enumerate() {
            for (entry, weight) in (tile * LANES..).zip(weights) {
                if entry < entries.len() {
                    prefetch_row(row_at(entry + AHEAD));
                    weight.store(screen::pick(row_at(entry), topics).load(simd) * gain + floor);
                } else {
                    weight.store(floor);
                }
            }
        }
    }
    pad_into(entries.values, &mut scratch.entry_counts);
    rounds::share(simd, job.rounds, &scratch.entry_counts, &scratch.prior, weights, shares, counts);
}
