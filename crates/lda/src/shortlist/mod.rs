//! Parsimon's own learner: collapsed inference on a short list of topics for each document.
//!
//! A document's terms vote for a list ([`screen`]), its tokens are shared among the listed topics
//! ([`rounds`]), and each term's row moves towards its shares at a rate of its own ([`schedule`]).

mod rounds;
pub(crate) mod schedule;
mod screen;

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use numerics::simd::{Block, flat, flat_mut, prefetch};
use rayon::prelude::*;

use crate::Topics;
use crate::batch::{Batch, Uses, pieces, runs};
use crate::inference::normalize;
use crate::kernels::{TILE, pad_into, refill};
use rounds::{Terms, Tile};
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
    /// Shares lie in tiles of entries: for each tile, one for each block of the list.
    tile: usize,
}

/// What inference found in a batch. Its memory serves the next batch too.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    screen: Screen,
    /// For each document, and one past the last.
    starts: Vec<Start>,
    lists: Vec<List>,
    shares: Vec<Tile>,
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
    let (level, count, mut screen) = (numerics::simd::level(), topics.topics(), Screen::default());
    screen.read(level, topics, &batch.terms);
    let job = Job { batch, screen: &screen, rounds: THOROUGH.rounds };
    let mut mixtures = vec![0.0; batch.len() * count];
    mixtures.par_chunks_mut(count).enumerate().with_min_len(TASK_DOCUMENTS).for_each_init(
        <(Scratch, Vec<List>, Vec<Tile>)>::default,
        |(scratch, list, shares), (document, mixture)| {
            let size = size_of_results(topics, batch, document, THOROUGH);
            list.resize(size.list, List::default());
            shares.resize(size.tile, [Block::ZERO; TILE]);
            dispatch!(level, simd => infer_one(simd, &job, document, scratch, list, shares));
            mixture.iter_mut().zip(&topics.prior).for_each(|(share, &prior)| *share = prior as f32);
            for (&topic, &found) in
                list.as_flattened().iter().zip(flat(&scratch.counts)).take(count)
            {
                mixture[usize::from(topic)] += found.max(0.0);
            }
            normalize(mixture);
        },
    );
    mixtures
}

/// The blocks of a document's list, and the tiles of its shares.
fn size_of_results(topics: &Topics, batch: &Batch, document: usize, effort: Effort) -> Start {
    let entries = batch.start(document + 1) - batch.start(document);
    let blocks = (schedule::list_blocks(entries) + effort.spare_blocks).min(topics.stored.width());
    let list = if entries == 0 { 0 } else { blocks };
    Start { list, tile: list * entries.div_ceil(TILE) }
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
        let Self { screen, starts, lists, shares } = self;
        let mut end = Start::default();
        starts.clear();
        starts.push(end);
        for document in 0..batch.len() {
            let size = size_of_results(topics, batch, document, effort);
            end = Start { list: end.list + size.list, tile: end.tile + size.tile };
            starts.push(end);
        }
        lists.resize(end.list, List::default());
        shares.resize(end.tile.max(shares.len()), [Block::ZERO; TILE]);

        let describe = |document: usize, place: usize, _| {
            let (start, blocks) =
                (starts[document].tile, starts[document + 1].list - starts[document].list);
            Use {
                document: document as u32,
                block: ((start + place / TILE * blocks) * TILE + place % TILE) as u32,
            }
        };
        let infer_all = || {
            screen.read(level, topics, &batch.terms);
            let job = Job { batch, screen, rounds: effort.rounds };
            let tasks = runs(0..batch.len(), TASK_DOCUMENTS);
            let lists = pieces(
                lists,
                tasks.iter().map(|task| starts[task.end].list - starts[task.start].list),
            );
            let shares = pieces(
                shares,
                tasks.iter().map(|task| starts[task.end].tile - starts[task.start].tile),
            );
            (tasks, lists, shares).into_par_iter().for_each_init(Scratch::default, |scratch, (task, lists, shares)| {
                let first = starts[task.start];
                for document in task {
                    let (from, to) = (starts[document], starts[document + 1]);
                    let list = &mut lists[from.list - first.list..to.list - first.list];
                    let shares = &mut shares[from.tile - first.tile..to.tile - first.tile];
                    dispatch!(level, simd => infer_one(simd, &job, document, scratch, list, shares));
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
                for (&topic, share) in list.iter().zip(&shares[block as usize + plane * TILE].0) {
                    row[usize::from(topic)] += share;
                }
            }
        }
    }
}

struct Job<'a> {
    batch: &'a Batch,
    screen: &'a Screen,
    rounds: usize,
}

#[derive(Default)]
struct Scratch {
    votes: Vec<Block>,
    /// The expected count of each listed topic, then room for the rounds.
    counts: Vec<Block>,
    entry_counts: Vec<Block>,
    prior: Vec<Block>,
    /// The listed topics' probabilities, laid out as the shares are.
    weights: Vec<Tile>,
}

#[simd]
fn infer_one<S: Simd>(
    simd: S,
    job: &Job<'_>,
    document: usize,
    scratch: &mut Scratch,
    list: &mut [List],
    shares: &mut [Tile],
) {
    let (entries, screen) = (job.batch.document(document), job.screen);
    if entries.is_empty() {
        return;
    }
    screen.choose(simd, entries, &mut scratch.votes, list);
    scratch.prior.clear();
    scratch.prior.extend(list.iter().map(|topics| screen.prior_of(topics)));
    scratch.weights.resize(shares.len().max(scratch.weights.len()), [Block::ZERO; TILE]);
    let weights = &mut scratch.weights[..shares.len()];
    screen.gather(simd, entries.indices, list, weights);
    pad_into(entries.values, &mut scratch.entry_counts);

    // The rounds wait on arithmetic, which leaves memory free to fetch the next document.
    let mut upcoming = job.batch.document((document + 1).min(job.batch.len() - 1)).indices.iter();
    let meanwhile = || upcoming.next().into_iter().for_each(|&slot| screen.prefetch(slot));
    let terms =
        Terms { counts: flat(&scratch.entry_counts).as_chunks().0, prior: &scratch.prior, weights };
    refill(&mut scratch.counts, 2 * list.len(), 0.0);
    rounds::share(simd, job.rounds, terms, shares, &mut scratch.counts, meanwhile);
}
