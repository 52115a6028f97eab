//! GS-OPT, OPE and Frank-Wolfe: `opt-core`'s loop over an oracle made for LDA.

use fearless_simd::{dispatch, f32x4, f32x16, prelude::*, u32x4};
use fearless_simd_macros::simd;
use numerics::simd::{Block, LANES, flat, flat_mut, ln};
use opt_core::{Problem, Schedule, Solver, Weights};

use super::{Document, Inference, Scratch, fill_uniform, normalize};
use crate::kernels::{
    TILE, add_rows, all_dots, lane_sums, largest, prefetch_row, refill, scale, splat, sum,
};

/// Maximises `Σⱼ dⱼ ln Σₖ θₖWₖⱼ + Σₖ (αₖ − 1) ln θₖ` by steps towards one topic at a time.
///
/// It is Algorithm 1 of the GS-OPT paper under the given [`Schedule`]. As in the authors' code,
/// `θ` starts at `1 + U[0, 1)`, normalised, and `T` iterations are `T − 1` steps. Plain
/// [`Schedule::FrankWolfe`] leaves out the prior, starts at the likeliest topic and takes `T` steps.
#[derive(Clone, Copy, Debug)]
pub struct VertexPicking {
    schedule: Schedule,
    iterations: usize,
    oracle: Oracle,
}

/// How the best topic is found. Both find the same one, unless two tie to within rounding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Oracle {
    /// Recomputes only the slopes that could win.
    ///
    /// Without its normalisation `θ` only grows, so each slope of the likelihood only falls, and
    /// an old slope is an upper bound. A step costs about `J` for each topic picked so far.
    Lazy,
    /// Recomputes every slope, at a cost of `J·K` a step.
    Dense,
}

impl VertexPicking {
    /// With the lazy oracle.
    pub fn new(schedule: Schedule, iterations: usize) -> Self {
        Self { schedule, iterations, oracle: Oracle::Lazy }
    }

    /// The same inference with another oracle.
    pub fn with_oracle(self, oracle: Oracle) -> Self {
        Self { oracle, ..self }
    }
}

impl Inference for VertexPicking {
    fn infer(&self, document: &Document<'_>, scratch: &mut Scratch, mixture: &mut [f32]) {
        dispatch!(document.level, simd => solve(simd, self, document, &mut scratch.picking));
        mixture.copy_from_slice(&flat(&scratch.picking.masses)[..document.topics]);
        normalize(mixture);
    }
}

/// The parts of each topic's score.
#[derive(Debug, Default)]
struct Scores {
    /// `Σⱼ dⱼWₖⱼ / yⱼ`, now or at an earlier step.
    slopes: Vec<Block>,
    /// `(αₖ − 1) / cₖ`.
    pulls: Vec<Block>,
    /// −∞ in the lanes that take no part, and otherwise 0.
    closed: Vec<Block>,
}

#[derive(Debug, Default)]
pub(super) struct Memory {
    /// `c`: the mixture, not normalised.
    masses: Vec<Block>,
    /// `y = cᵀW`, for each term.
    covers: Vec<Block>,
    /// `d / y`.
    ratios: Vec<Block>,
    /// By topic.
    all: Scores,
    /// The pulls and closed lanes of the picked topics, by place in the order of first picking.
    picked: Vec<[[f32; TILE]; 2]>,
    topic_at: Vec<usize>,
    /// The columns of `W` at those places: a tile of places by blocks of terms, then the next.
    columns: Vec<[Block; TILE]>,
}

/// A topic, and its place if it has been picked before.
#[derive(Clone, Copy)]
enum Vertex {
    New(usize),
    Picked(usize),
}

struct Posterior<'a, S> {
    simd: S,
    document: &'a Document<'a>,
    memory: &'a mut Memory,
    oracle: Oracle,
    /// 1 with the prior, and 0 without.
    prior_weight: f32,
    mass: f64,
    /// The topic whose column lies at the first free place.
    gathered: Option<usize>,
}

#[simd]
fn solve<S: Simd>(simd: S, settings: &VertexPicking, document: &Document<'_>, memory: &mut Memory) {
    let mut stream = document.stream();
    let is_plain = settings.schedule == Schedule::FrankWolfe;
    refill(&mut memory.masses, document.width(), 0.0);
    if is_plain {
        start_at_likeliest(simd, document, &mut memory.masses);
    } else {
        let start = &mut flat_mut(&mut memory.masses)[..document.topics];
        fill_uniform(&mut stream, start);
        start.iter_mut().for_each(|mass| *mass += 1.0);
        let total = sum(simd, &memory.masses);
        scale(simd, &mut memory.masses, 1.0 / total);
    }
    let posterior =
        Posterior::new(simd, document, memory, settings.oracle, if is_plain { 0.0 } else { 1.0 });
    let mut solver = Solver::new(posterior, settings.schedule, stream);
    let steps = settings.iterations.saturating_sub(usize::from(!is_plain));
    // The steps wait on arithmetic, which leaves memory free to fetch the next document.
    let mut upcoming = document.upcoming.chunks(document.upcoming.len() / steps.max(1) + 1);
    for _ in 0..steps {
        upcoming.next().into_iter().flatten().for_each(|row| prefetch_row(row));
        solver.step();
    }
}

/// Puts all the mass on the topic with the largest `Σⱼ dⱼ ln Wₖⱼ`.
#[inline(always)]
fn start_at_likeliest<S: Simd>(simd: S, document: &Document<'_>, masses: &mut [Block]) {
    for (row, &count) in document.rows.iter().zip(document.counts()) {
        for (total, weight) in masses.iter_mut().zip(*row) {
            total.store(total.load(simd) + ln(weight.load(simd).max(f32::MIN_POSITIVE)) * count);
        }
    }
    let top = largest(simd, masses);
    let likeliest = flat(masses)[..document.topics].iter().position(|&total| total == top);
    masses.fill(Block::ZERO);
    flat_mut(masses)[likeliest.unwrap_or(0)] = 1.0;
}

#[inline(always)]
fn scores<S: Simd>(
    simd: S,
    [slopes, pulls, closed]: [&Block; 3],
    (first, second): (f32, f32),
) -> f32x16<S> {
    slopes.load(simd) * first + (pulls.load(simd) * second + closed.load(simd))
}

impl Scores {
    /// The parts of each block's scores.
    #[inline(always)]
    fn blocks(&self) -> impl DoubleEndedIterator<Item = [&Block; 3]> + ExactSizeIterator {
        let parts = self.slopes.iter().zip(&self.pulls).zip(&self.closed);
        parts.map(|((slopes, pulls), closed)| [slopes, pulls, closed])
    }

    /// The first lane with the highest score, and that score.
    #[inline(always)]
    fn best<S: Simd>(&self, simd: S, weights: (f32, f32)) -> (usize, f32) {
        let (top, mut lane) = (self.top(simd, weights), 0);
        for (block, parts) in self.blocks().enumerate().rev() {
            let matches = scores(simd, parts, weights).simd_eq(top).to_bitmask();
            let first = block * LANES + matches.trailing_zeros() as usize;
            lane = std::hint::select_unpredictable(matches != 0, first, lane);
        }
        (lane, top)
    }

    #[inline(always)]
    fn top<S: Simd>(&self, simd: S, weights: (f32, f32)) -> f32 {
        let mut top = splat(simd, f32::NEG_INFINITY);
        for parts in self.blocks() {
            top = top.max(scores(simd, parts, weights));
        }
        top.reduce_max()
    }

    /// How many lanes score above `bar`.
    #[inline(always)]
    fn count_above<S: Simd>(&self, simd: S, weights: (f32, f32), bar: f32) -> u32 {
        let mut count = 0;
        for parts in self.blocks() {
            count += scores(simd, parts, weights).simd_gt(bar).to_bitmask().count_ones();
        }
        count
    }
}

impl<'a, S: Simd> Posterior<'a, S> {
    #[inline(always)]
    fn new(
        simd: S,
        document: &'a Document<'a>,
        memory: &'a mut Memory,
        oracle: Oracle,
        prior_weight: f32,
    ) -> Self {
        let Memory { masses, covers, ratios, all, picked, topic_at, .. } = memory;
        refill(covers, document.counts.len(), 1.0);
        all_dots(simd, document.rows, masses, covers);
        ratios.resize(covers.len(), Block::ZERO);
        for ((ratio, cover), count) in ratios.iter_mut().zip(&*covers).zip(document.counts) {
            ratio.store(count.load(simd) / cover.load(simd));
        }
        refill(&mut all.slopes, masses.len(), 0.0);
        refill(&mut all.pulls, masses.len(), 0.0);
        refill(&mut all.closed, masses.len(), 0.0);
        flat_mut(&mut all.closed)[document.topics..].fill(f32::NEG_INFINITY);
        for ((pull, mass), prior) in all.pulls.iter_mut().zip(&*masses).zip(document.prior) {
            pull.store((prior.load(simd) - 1.0) * prior_weight / mass.load(simd).max(1e-10));
        }
        picked.clear();
        topic_at.clear();
        Self { simd, document, memory, oracle, prior_weight, mass: 1.0, gathered: None }
    }

    #[inline(always)]
    fn refresh_all(&mut self) {
        let Memory { ratios, all, .. } = &mut *self.memory;
        all.slopes.fill(Block::ZERO);
        add_rows(self.simd, self.document.rows, flat(ratios), &mut all.slopes);
    }

    /// The place of the best picked topic and its score, from fresh slopes.
    #[inline(always)]
    fn best_picked(&self, (first, second): (f32, f32)) -> (usize, f32) {
        let (simd, Memory { ratios, picked, columns, .. }) = (self.simd, &*self.memory);
        let mut places = u32x4::load_array(simd, [0, 1, 2, 3]);
        let (mut top, mut leaders) = (f32x4::splat(simd, f32::NEG_INFINITY), places);
        for (tile, [pulls, closed]) in picked.iter().enumerate() {
            let mut sums = [splat(simd, 0.0); TILE];
            for (blocks, ratio) in columns[tile * ratios.len()..].iter().zip(ratios) {
                for place in 0..TILE {
                    sums[place] += blocks[place].load(simd) * ratio.load(simd);
                }
            }
            let rest =
                f32x4::load_array_ref(simd, pulls) * second + f32x4::load_array_ref(simd, closed);
            let scores = lane_sums(sums) * first + rest;
            leaders = scores.simd_gt(top).select(places, leaders);
            (top, places) = (top.max(scores), places + TILE as u32);
        }
        let best = top.reduce_max();
        let lane = top.simd_eq(best).to_bitmask().trailing_zeros() as usize;
        (leaders[lane % TILE] as usize, best)
    }

    /// Copies the column of `topic` to the first free place, and returns its slope.
    #[inline(always)]
    fn gather(&mut self, topic: usize) -> f32 {
        let Memory { ratios, topic_at, columns, .. } = &mut *self.memory;
        let (blocks, tile, within) = (ratios.len(), topic_at.len() / TILE, topic_at.len() % TILE);
        if columns.len() < (tile + 1) * blocks {
            columns.resize((tile + 1) * blocks, [Block::ZERO; TILE]);
        }
        let column = &mut columns[tile * blocks..][..blocks];
        column[blocks - 1][within] = Block::ZERO;
        for (block, rows) in column.iter_mut().zip(self.document.rows.chunks(LANES)) {
            for (lane, row) in block[within].0.iter_mut().zip(rows) {
                *lane = flat(row)[topic];
            }
        }
        self.gathered = Some(topic);
        let mut slope = splat(self.simd, 0.0);
        for (block, ratio) in column.iter().zip(&*ratios) {
            slope += block[within].load(self.simd) * ratio.load(self.simd);
        }
        slope.reduce_sum()
    }

    /// Gives `topic` the first free place.
    #[inline(always)]
    fn admit(&mut self, topic: usize) -> usize {
        if self.gathered != Some(topic) {
            self.gather(topic);
        }
        self.gathered = None;
        let Memory { all, picked, topic_at, .. } = &mut *self.memory;
        let place = topic_at.len();
        picked.resize(place / TILE + 1, [[0.0; TILE], [f32::NEG_INFINITY; TILE]]);
        picked[place / TILE][1][place % TILE] = 0.0;
        topic_at.push(topic);
        if self.oracle == Oracle::Lazy {
            flat_mut(&mut all.closed)[topic] = f32::NEG_INFINITY;
        }
        place
    }
}

impl<S: Simd> Problem for Posterior<'_, S> {
    type Vertex = Vertex;

    #[inline(always)]
    fn best_vertex(&mut self, weights: Weights) -> Vertex {
        let (simd, weights) = (self.simd, (weights.first as f32, weights.second as f32));
        if self.oracle == Oracle::Dense || self.memory.topic_at.is_empty() {
            self.refresh_all();
            let (topic, _) = self.memory.all.best(simd, weights);
            let place = self.memory.topic_at.iter().position(|&picked| picked == topic);
            return place.map_or(Vertex::New(topic), Vertex::Picked);
        }
        let (place, mut bar) = self.best_picked(weights);
        let mut vertex = Vertex::Picked(place);
        // One pass over the rows costs about as much as gathering this many columns.
        let few = self.document.width() as u32;
        while self.memory.all.top(simd, weights) > bar {
            if self.memory.all.count_above(simd, weights, bar) > few {
                self.refresh_all();
                let (topic, score) = self.memory.all.best(simd, weights);
                return if score > bar { Vertex::New(topic) } else { vertex };
            }
            let (topic, _) = self.memory.all.best(simd, weights);
            let slope = self.gather(topic);
            flat_mut(&mut self.memory.all.slopes)[topic] = slope;
            let score = slope * weights.0 + flat(&self.memory.all.pulls)[topic] * weights.1;
            if score > bar {
                (vertex, bar) = (Vertex::New(topic), score);
            }
        }
        vertex
    }

    #[inline(always)]
    fn move_towards(&mut self, vertex: Vertex, step: f64) {
        let place = match vertex {
            Vertex::New(topic) => self.admit(topic),
            Vertex::Picked(place) => place,
        };
        let added = self.mass * step / (1.0 - step);
        self.mass += added;
        let (simd, added) = (self.simd, added as f32);
        let Memory { masses, covers, ratios, all, picked, topic_at, columns } = &mut *self.memory;
        let column = &columns[place / TILE * covers.len()..][..covers.len()];
        let terms = covers.iter_mut().zip(ratios).zip(self.document.counts);
        for (((cover, ratio), count), blocks) in terms.zip(column) {
            let covered = cover.load(simd) + blocks[place % TILE].load(simd) * added;
            cover.store(covered);
            ratio.store(count.load(simd) / covered);
        }
        let topic = topic_at[place];
        let mass = &mut flat_mut(masses)[topic];
        *mass += added;
        let pull = (flat(self.document.prior)[topic] - 1.0) * self.prior_weight / *mass;
        match self.oracle {
            Oracle::Lazy => picked[place / TILE][0][place % TILE] = pull,
            Oracle::Dense => flat_mut(&mut all.pulls)[topic] = pull,
        }
    }
}
