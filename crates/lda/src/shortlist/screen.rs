//! Chooses a document's list of topics, at a cost that hardly depends on how many there are.

use fearless_simd::{Level, dispatch, i32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;
use numerics::simd::{Block, BlockMatrix, LANES, flat, flat_mut};
use numerics::sparse::SparseRow;
use rayon::prelude::*;

use crate::Topics;
use crate::kernels::{prefetch_row, refill, splat};

/// One block's worth of topics.
pub(super) type List = [u16; LANES];

const TASK_TERMS: usize = 256;
const AHEAD: usize = 4;

/// Each term's leads, and the factors that turn a stored weight into a probability.
#[derive(Debug, Default)]
pub(super) struct Screen {
    /// For each slot and lane, the best topic in that lane of the term's row: the chance that a
    /// token belongs to it is the number, and the topic is the number's low 16 bits.
    leads: Vec<Block>,
    pub(super) gains: Vec<Block>,
    pub(super) floors: Vec<Block>,
    pub(super) prior: Vec<Block>,
}

/// The numbers of `row` for the listed topics.
#[inline(always)]
pub(super) fn pick(row: &[Block], topics: &List) -> Block {
    let (row, mut picked) = (flat(row), Block::ZERO);
    for (lane, &topic) in picked.0.iter_mut().zip(topics) {
        *lane = row[usize::from(topic)];
    }
    picked
}

#[inline(always)]
fn lane_numbers<S: Simd>(simd: S) -> u32x16<S> {
    u32x16::from_fn(simd, |lane| lane as u32)
}

impl Screen {
    pub(super) fn read(&mut self, level: Level, topics: &Topics, terms: &[u32]) {
        (self.gains, self.floors) = topics.to_probability();
        self.prior = topics.prior_blocks();
        let times_prior = |factors: &[Block]| {
            let mut products = factors.to_vec();
            flat_mut(&mut products)
                .iter_mut()
                .zip(flat(&self.prior))
                .for_each(|(product, prior)| *product *= prior);
            products
        };
        let (gains, floors) = (times_prior(&self.gains), times_prior(&self.floors));
        self.leads.resize(terms.len(), Block::ZERO);
        self.leads.par_chunks_mut(TASK_TERMS).zip(terms.par_chunks(TASK_TERMS)).for_each(|(leads, terms)| {
            dispatch!(level, simd => find_leads(simd, &topics.stored, terms, &gains, &floors, leads));
        });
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
        let totals = flat_mut(votes);
        for (slot, count) in entries.iter() {
            for lead in self.leads[slot as usize].0 {
                totals[lead.to_bits() as u16 as usize] += lead * count;
            }
        }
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
fn find_leads<S: Simd>(
    simd: S,
    stored: &BlockMatrix,
    terms: &[u32],
    gains: &[Block],
    floors: &[Block],
    leads: &mut [Block],
) {
    for (slot, lead) in leads.iter_mut().enumerate() {
        prefetch_row(stored.row(terms[(slot + AHEAD).min(terms.len() - 1)] as usize));
        let (mut total, mut best) = (splat(simd, 0.0), splat(simd, 0.0));
        let (mut topics, mut leaders) = (lane_numbers(simd), lane_numbers(simd));
        for ((stored, gain), floor) in
            stored.row(terms[slot] as usize).iter().zip(gains).zip(floors)
        {
            let weight = stored.load(simd) * gain.load(simd) + floor.load(simd);
            leaders = weight.simd_gt(best).select(topics, leaders);
            (total, best, topics) = (total + weight, best.max(weight), topics + LANES as u32);
        }
        let chances = (best * (1.0 / total.reduce_sum())).max(1e-20).min(1.0);
        lead.store(((chances.bitcast::<u32x16<S>>() & 0xffff_0000) | leaders).bitcast());
    }
}
