//! Where the weights start.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use numerics::random::Stream;
use numerics::simd::{Block, LANES, ln};

use super::{Learner, Purpose};
use crate::inference::{fill_gamma, fill_uniform};
use crate::{Census, Estimator, Method, Settings, Topics, Update};

pub(super) fn empty_topics(settings: &Settings) -> Topics {
    let (mixture_prior, term_prior) = settings.priors();
    // The other methods have no `η`, or let it in step by step.
    let is_smoothed = matches!(settings.method, Method::Shortlist | Method::Scvb0);
    Topics::empty(settings.topics, if is_smoothed { term_prior } else { 0.0 }, mixture_prior)
}

impl Learner {
    /// Admits the terms up to `terms`. The topics keep their numbers, and give the new terms only
    /// their smoothing until documents use them. A smaller number changes nothing.
    pub fn grow(&mut self, terms: usize) {
        let added = self.topics.extend(terms);
        if self.batches > 0 || added.is_empty() {
            return;
        }
        let (method, seed, level) =
            (self.settings.method, self.settings.seed, self.workspace.level);
        self.topics.rewrite(added, |term, row| {
            let mut stream = Stream::keyed(seed, &[Purpose::Start as u64, term as u64]);
            match method {
                Method::Pair(
                    Update::Online | Update::Streaming,
                    Estimator::Vb | Estimator::Cvb | Estimator::Cvb0 | Estimator::Gibbs,
                ) => fill_gamma(&mut stream, row),
                Method::Pair(..) | Method::Scvb0 => fill_uniform(&mut stream, row),
                Method::Shortlist => {
                    fill_uniform(&mut stream, row);
                    dispatch!(level, simd => to_random_shares(simd, row));
                }
            }
        });
    }

    /// Gives each term's row the mass that `census` counts. A trained model keeps what it has,
    /// and the new tokens start where the old ones lie.
    pub(super) fn make_room_for(&mut self, census: &Census) {
        let (is_trained, sizes) = (self.batches > 0, self.topics.sizes());
        self.topics.rewrite(0..self.topics.terms(), |term, row| {
            let (mass, added) = (numerics::sparse::total(row) as f32, census.count_of(term));
            if mass > crate::batch::MIN_COUNT {
                let factor = added / mass + f32::from(is_trained);
                row.iter_mut().for_each(|weight| *weight *= factor);
            } else {
                row.iter_mut()
                    .zip(&sizes)
                    .for_each(|(weight, &size)| *weight = added * size as f32);
            }
        });
    }
}

/// Turns uniform draws into exponential ones that sum to about one token.
#[simd]
fn to_random_shares<S: Simd>(simd: S, row: &mut [f32]) {
    let factor = -1.0 / row.len() as f32;
    for draws in row.chunks_mut(LANES) {
        let mut block = Block([1.0; LANES]);
        block.0[..draws.len()].copy_from_slice(draws);
        block.store(ln(block.load(simd)) * factor);
        draws.copy_from_slice(&block.0[..draws.len()]);
    }
}
