//! Chooses a document's list of topics, at a cost that hardly depends on how many there are.

use fearless_simd::{Level, dispatch, i32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;
use numerics::simd::{Block, BlockMatrix, LANES, flat, flat_mut};
use numerics::sparse::SparseRow;
use rayon::prelude::*;

use super::rounds::Tile;
use crate::Topics;
use crate::kernels::{TILE, prefetch_row, refill, splat};

/// One block's worth of topics.
pub(super) type List = [u16; LANES];

const TASK_TERMS: usize = 256;
const AHEAD: usize = 4;

/// Up to this many blocks of topics, votes are counted with masks rather than one by one.
const MASKED_WIDTH: usize = 16;
const HIGH_HALF: u32 = 0xffff_0000;

/// A compact copy of the model for the terms of one batch.
///
/// A slot's row starts with its leads: for each lane, the best topic in that lane of the model's
/// row. A lead's value is the chance that a token belongs to the topic, whose number is in its
/// low 16 bits. The probabilities follow, rounded to 16 bits, two blocks in one.
#[derive(Debug, Default)]
pub(super) struct Screen {
    rows: BlockMatrix,
    prior: Vec<Block>,
}

#[inline(always)]
fn lane_numbers<S: Simd>(simd: S) -> u32x16<S> {
    u32x16::from_fn(simd, |lane| lane as u32)
}

impl Screen {
    pub(super) fn read(&mut self, level: Level, topics: &Topics, terms: &[u32]) {
        let (gains, floors) = topics.to_probability();
        self.prior = topics.prior_blocks();
        let width = 1 + self.prior.len().div_ceil(2);
        self.rows.recycle(terms.len(), width * LANES);
        let tasks = self.rows.blocks_mut().par_chunks_mut(TASK_TERMS * width);
        tasks.zip(terms.par_chunks(TASK_TERMS)).for_each(|(rows, terms)| {
            let factors = [&gains[..], &floors, &self.prior];
            dispatch!(level, simd => read_rows(simd, &topics.stored, terms, factors, rows));
        });
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: u32) {
        prefetch_row(self.rows.row(slot as usize));
    }

    #[inline(always)]
    pub(super) fn prior_of(&self, list: &List) -> Block {
        Block(list.map(|topic| flat(&self.prior)[usize::from(topic)]))
    }

    /// Fills `weights` with the listed topics' probabilities of the terms in `slots`.
    #[inline(always)]
    pub(super) fn gather<S: Simd>(
        &self,
        simd: S,
        slots: &[u32],
        lists: &[List],
        weights: &mut [Tile],
    ) {
        for (plane, list) in lists.iter().enumerate() {
            let places = list.map(|topic| {
                LANES + usize::from(topic) / (2 * LANES) * LANES + usize::from(topic) % LANES
            });
            let topics = u32x16::from_fn(simd, |lane| u32::from(list[lane]));
            let is_low = (topics & LANES as u32).simd_eq(0);
            let (all, length) = (flat(self.rows.blocks()), self.rows.columns());
            assert!(places.iter().all(|&place| place < length));
            for (tile, slots) in
                weights.iter_mut().skip(plane).step_by(lists.len()).zip(slots.chunks(TILE))
            {
                for (entry, weight) in tile.iter_mut().enumerate() {
                    // A short tile repeats its last term, with a count of zero.
                    let row = &all[slots[entry.min(slots.len() - 1)] as usize * length..][..length];
                    let pairs = u32x16::from_fn(simd, |lane| row[places[lane]].to_bits());
                    weight.store(is_low.select(pairs << 16, pairs & HIGH_HALF).bitcast());
                }
            }
        }
    }

    #[inline(always)]
    fn vote<S: Simd>(&self, simd: S, entries: SparseRow<'_>, votes: &mut [Block]) {
        for (slot, count) in entries.iter() {
            let leads = self.rows.row(slot as usize)[0].load(simd);
            let (topics, cast) = (leads.bitcast::<u32x16<S>>() & !HIGH_HALF, leads * count);
            if votes.len() <= MASKED_WIDTH {
                let blocks = topics >> LANES.ilog2();
                for (block, votes) in (0..).zip(votes.iter_mut()) {
                    votes.store(
                        votes.load(simd) + blocks.simd_eq(block).select(cast, splat(simd, 0.0)),
                    );
                }
            } else {
                for (topic, cast) in topics.to_array().into_iter().zip(cast.to_array()) {
                    flat_mut(votes)[topic as usize] += cast;
                }
            }
        }
    }

    /// Fills `list` with the topics that the document's tokens vote for most, ascending.
    #[inline(always)]
    pub(super) fn choose<S: Simd>(
        &self,
        simd: S,
        entries: SparseRow<'_>,
        votes: &mut Vec<Block>,
        list: &mut [List],
    ) {
        let (width, list) = (self.prior.len(), list.as_flattened_mut());
        if list.len() == width * LANES {
            list.iter_mut().zip(0..=u16::MAX).for_each(|(place, topic)| *place = topic);
            return;
        }
        refill(votes, width, 0.0);
        self.vote(simd, entries, votes);
        // A topic's number in the low bits makes each key distinct, and ties go to the first.
        let low_bits = (width * LANES).next_power_of_two() as u32 - 1;
        for (block, vote) in votes.iter_mut().enumerate() {
            let topics = lane_numbers(simd) + (block * LANES) as u32;
            vote.store(((vote.load(simd).bitcast::<u32x16<S>>() | low_bits) - topics).bitcast());
        }
        let bar = bar_for(simd, votes, list.len() as u32);
        let mut places = list.iter_mut();
        for (block, keys) in votes.iter().enumerate() {
            let mut chosen = above(simd, keys, bar);
            while chosen != 0 {
                *places.next().expect("as many as were counted") =
                    (block * LANES) as u16 + chosen.trailing_zeros() as u16;
                chosen &= chosen - 1;
            }
        }
    }
}

#[inline(always)]
fn above<S: Simd>(simd: S, keys: &Block, bar: i32) -> u64 {
    keys.load(simd).bitcast::<i32x16<S>>().simd_gt(bar).to_bitmask()
}

/// A bar that exactly `wanted` of the distinct, non-negative `keys` exceed, found by bisection.
#[inline(always)]
fn bar_for<S: Simd>(simd: S, keys: &[Block], wanted: u32) -> i32 {
    let (mut low, mut high) = (-1, i32::MAX - 1);
    loop {
        let (bar, mut count) = (low + (high - low) / 2, 0);
        for keys in keys {
            count += above(simd, keys, bar).count_ones();
        }
        if count == wanted {
            return bar;
        }
        assert!(high - low > 1, "distinct keys can be cut anywhere");
        (low, high) = std::hint::select_unpredictable(count > wanted, (bar, high), (low, bar));
    }
}

#[simd]
fn read_rows<S: Simd>(
    simd: S,
    stored: &BlockMatrix,
    terms: &[u32],
    [gains, floors, prior]: [&[Block]; 3],
    rows: &mut [Block],
) {
    const ROUNDING: u32 = 0x8000;
    let width = stored.width();
    let (gains, floors, prior) = (&gains[..width], &floors[..width], &prior[..width]);
    for (slot, row) in rows.chunks_exact_mut(1 + width.div_ceil(2)).enumerate() {
        prefetch_row(stored.row(terms[(slot + AHEAD).min(terms.len() - 1)] as usize));
        let stored = &stored.row(terms[slot] as usize)[..width];
        let (mut total, mut best) = (splat(simd, 0.0), splat(simd, 0.0));
        let (mut topics, mut leaders) = (lane_numbers(simd), lane_numbers(simd));
        let mut pair = u32x16::splat(simd, 0);
        for block in 0..width {
            let probability =
                stored[block].load(simd) * gains[block].load(simd) + floors[block].load(simd);
            let rounded = (probability.bitcast::<u32x16<S>>() + ROUNDING) & HIGH_HALF;
            pair = if block % 2 == 0 { rounded >> 16 } else { pair | rounded };
            row[1 + block / 2].store(pair.bitcast());
            let weight = probability * prior[block].load(simd);
            leaders = weight.simd_gt(best).select(topics, leaders);
            (total, best, topics) = (total + weight, best.max(weight), topics + LANES as u32);
        }
        let chances = (best * (1.0 / total.reduce_sum())).max(1e-20).min(1.0);
        row[0].store(((chances.bitcast::<u32x16<S>>() & HIGH_HALF) | leaders).bitcast());
    }
}
