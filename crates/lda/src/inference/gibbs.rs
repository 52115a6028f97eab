//! Collapsed Gibbs sampling.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use numerics::random::Stream;
use numerics::simd::{flat, flat_mut};

use super::{Document, Inference, Scratch, smoothed};
use crate::kernels::{add_scaled, all_dots, refill};

/// A larger count is sampled in this many equal pieces, rather than token by token.
const MAX_PIECES: f32 = 4096.0;

/// Collapsed Gibbs sampling, as in Mimno, Hoffman and Blei (2012).
///
/// Tokens start on uniformly random topics. A sweep redraws each with `P(k) ∝ (αₖ + nₖ)Wₖⱼ`, where
/// `n` counts the other tokens. The first half of the sweeps is burn-in, and the rest are
/// averaged. A draw costs the number of topics that the document is using, not `K`.
#[derive(Clone, Copy, Debug)]
pub struct Gibbs {
    /// The number of sweeps, burn-in included.
    pub sweeps: usize,
}

/// A topic that some token has.
#[derive(Clone, Copy, Debug, Default)]
struct Active {
    topic: u32,
    tokens: u32,
    count: f32,
}

#[derive(Debug, Default)]
pub(super) struct Memory {
    assigned: Vec<u32>,
    active: Vec<Active>,
    /// Each topic's place in `active`, which may be stale.
    places: Vec<u32>,
    running: Vec<f32>,
}

impl Memory {
    #[inline(always)]
    fn add(&mut self, topic: u32, count: f32) {
        let place = &mut self.places[topic as usize];
        match self.active.get_mut(*place as usize).filter(|active| active.topic == topic) {
            Some(active) => {
                (active.tokens, active.count) = (active.tokens + 1, active.count + count)
            }
            None => {
                *place = self.active.len() as u32;
                self.active.push(Active { topic, tokens: 1, count });
            }
        }
    }

    #[inline(always)]
    fn remove(&mut self, topic: u32, count: f32) {
        let place = self.places[topic as usize] as usize;
        let active = &mut self.active[place];
        (active.tokens, active.count) = (active.tokens - 1, (active.count - count).max(0.0));
        if active.tokens == 0 {
            self.places[self.active[self.active.len() - 1].topic as usize] = place as u32;
            self.active.swap_remove(place);
        }
    }

    /// Draws a topic, given a term's `weights` and their product with the `prior`.
    #[inline(always)]
    fn draw(
        &mut self,
        weights: &[f32],
        prior: &[f32],
        prior_mass: f32,
        stream: &mut Stream,
    ) -> u32 {
        let (running, mut mass) = (&mut self.running[..self.active.len()], 0.0);
        for (running, active) in running.iter_mut().zip(&self.active) {
            mass += active.count * weights[active.topic as usize];
            *running = mass;
        }
        let mut target = stream.uniform() as f32 * (mass + prior_mass);
        if target < mass {
            return self.active[running.iter().filter(|&&running| running <= target).count()].topic;
        }
        target -= mass;
        let reaches = |(prior, weight): (&f32, &f32)| {
            target -= prior * weight;
            target < 0.0
        };
        prior.iter().zip(weights).position(reaches).unwrap_or(prior.len() - 1) as u32
    }
}

impl Inference for Gibbs {
    fn infer(&self, document: &Document<'_>, scratch: &mut Scratch, mixture: &mut [f32]) {
        scratch.shares(document).for_each(drop);
        dispatch!(document.level, simd => sample(simd, self.sweeps.max(1), document, scratch, mixture));
    }

    fn shares_terms(&self) -> bool {
        true
    }

    fn reads_expected_logs(&self) -> bool {
        true
    }
}

#[simd]
fn sample<S: Simd>(
    simd: S,
    sweeps: usize,
    document: &Document<'_>,
    scratch: &mut Scratch,
    mixture: &mut [f32],
) {
    let Scratch { shares, vectors: [prior_masses, counts, ..], gibbs: state, .. } = scratch;
    refill(prior_masses, document.counts.len(), 0.0);
    all_dots(simd, document.rows, document.prior, prior_masses);
    let pieces_of = |count: f32| count.ceil().min(MAX_PIECES);
    let mut stream = document.stream();
    state.assigned.clear();
    state.active.clear();
    state.places.resize(document.topics, 0);
    state.running.resize(document.topics, 0.0);
    for &count in document.counts() {
        for _ in 0..pieces_of(count) as usize {
            let topic = stream.below(document.topics) as u32;
            state.assigned.push(topic);
            state.add(topic, count / pieces_of(count));
        }
    }

    let burn_in = sweeps / 2;
    for sweep in 0..sweeps {
        let mut token = 0;
        for (term, (count, weights)) in document.terms().enumerate() {
            let (pieces, prior_mass) = (pieces_of(count), flat(prior_masses)[term]);
            let (piece, vote) = (count / pieces, 1.0 / (pieces * (sweeps - burn_in) as f32));
            for _ in 0..pieces as usize {
                state.remove(state.assigned[token], piece);
                let topic = state.draw(weights, document.prior(), prior_mass, &mut stream);
                state.add(topic, piece);
                state.assigned[token] = topic;
                token += 1;
                if sweep >= burn_in {
                    flat_mut(shares.row_mut(term))[topic as usize] += vote;
                }
            }
        }
    }
    refill(counts, document.width(), 0.0);
    for (term, &count) in document.counts().iter().enumerate() {
        add_scaled(simd, counts, count, shares.row(term));
    }
    smoothed(document.prior, counts, mixture);
}
