//! How each method turns a batch's sums into new topics.

use numerics::math::pow;
use numerics::simd::Block;

use super::Learner;
use crate::shortlist::schedule::{self, Window};
use crate::statistics::Tally;
use crate::topics::{Blend, Rule, column_sums};
use crate::{Method, Statistics, Update};

/// The paper's `κ` and `τ`.
const PAPER_DECAY: f64 = 0.9;
const PAPER_DELAY: f64 = 1.0;

impl Learner {
    pub(super) fn paper_blend(&mut self, update: Update, statistics: &Statistics) {
        if !statistics.terms.is_empty() {
            let (decay, delay) = (
                self.settings.decay.unwrap_or(PAPER_DECAY),
                self.settings.delay.unwrap_or(PAPER_DELAY),
            );
            let step = pow((self.batches + 1) as f64 + delay, -decay);
            let topics = self.topics.topics();
            let gains = match update {
                Update::Streaming => vec![1.0; topics],
                Update::Online => {
                    self.topics.shrink(&vec![1.0 - step; topics], step * self.settings.priors().1);
                    vec![step * self.corpus_to_batch(&statistics.tally); topics]
                }
                Update::MaximumLikelihood => self.shrink_probabilities(step, statistics),
            };
            let rule = Rule {
                per_term: |_, _, _| Blend { kept: 1.0, gained: 1.0, restored: 0.0 },
                gains: &gains,
                settled: None,
            };
            self.topics.blend(
                self.workspace.level,
                &statistics.terms,
                |slot, row| statistics.add_sums(slot, row),
                &rule,
            );
        }
        self.count(&statistics.tally);
    }

    /// `D/S`; for SCVB0, the ratio of tokens where the corpus has been counted.
    fn corpus_to_batch(&self, batch: &Tally) -> f64 {
        let so_far = self.corpus_documents + if self.plan.is_some() { 0 } else { batch.documents };
        let documents = self.settings.stream_documents.unwrap_or(so_far) as f64;
        match &self.plan {
            Some(plan) if self.settings.method == Method::Scvb0 => {
                let mean_length = plan.census.tokens() / plan.census.documents() as f64;
                documents * mean_length / batch.tokens.max(f64::from(crate::batch::MIN_COUNT))
            }
            _ => documents / batch.documents.max(1) as f64,
        }
    }

    /// Makes way for `step·β̂`, and returns each topic's gain. A topic's weights are `β` times its
    /// share of the tokens, which `β` alone would not record.
    fn shrink_probabilities(&mut self, step: f64, statistics: &Statistics) -> Vec<f64> {
        let found = column_sums(&statistics.sums, 0..statistics.terms.len());
        let (totals, all_found) = (self.topics.totals(), found.iter().sum::<f64>());
        let all: f64 = totals.iter().sum();
        let factors = |(&total, &found): (&f64, &f64)| {
            // A topic that the batch does not use keeps its probabilities.
            if found < 1e-12 * all_found || total <= 0.0 {
                return (1.0 / all, 0.0);
            }
            let size = (1.0 - step) * total / all + step * found / all_found;
            ((1.0 - step) * size / total, step * size / found)
        };
        let (kept, gains): (Vec<f64>, Vec<f64>) = totals.iter().zip(&found).map(factors).unzip();
        self.topics.shrink(&kept, 0.0);
        gains
    }

    pub(super) fn shortlist_blend(
        &mut self,
        terms: &[u32],
        add_sums: impl Fn(usize, &mut [Block]) + Sync,
        tally: &Tally,
    ) {
        let progress = self.plan.as_ref().map_or(1.0, |plan| plan.share_done());
        let (plan, window) = (self.plan.as_ref(), Window::at(progress));
        let per_term = |term, mass, seen: f32| {
            let seen = seen.max(crate::batch::MIN_COUNT);
            plan.map_or_else(
                || schedule::stream_blend(mass, seen),
                |plan| window.blend(plan.census.count_of(term), seen),
            )
        };
        let settled = plan.and_then(|plan| plan.settled.as_ref());
        let rule = Rule { per_term, gains: &vec![1.0; self.topics.topics()], settled };
        self.topics.blend(self.workspace.level, terms, add_sums, &rule);
        self.count(tally);
    }

    fn count(&mut self, batch: &Tally) {
        self.batches += u64::from(batch.tokens > 0.0);
        self.documents_seen += batch.documents;
        let Some(plan) = &mut self.plan else {
            self.corpus_documents += batch.documents;
            return;
        };
        let pass = plan.pass();
        plan.seen += batch.documents;
        if plan.pass() > pass {
            self.topics.recount();
        }
        self.plan.take_if(|plan| plan.pass() >= plan.passes());
    }
}
