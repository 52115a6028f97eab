//! Every method under the Euclidean metric, at the cost of a row's non-zeros.

use std::array::from_fn;

use fearless_simd::{Level, dispatch};
use numerics::sparse::SparseRow;
use serde::{Deserialize, Serialize};

use super::cost::projection_share;
use super::history::History;
use super::momentum::Momentum;
use super::rules::{Clock, Rule, with_rule};
use super::table::{Group, Table};
use super::{MAX_WINDOW, Method, Sample, Settings, WindowSystem};
use crate::Error;

/// Beyond this a multiplier's square, or a sum of them, could overflow.
const LARGEST_MULTIPLIER: f64 = 1e100;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Lazy {
    table: Table,
    clock: Clock,
    momentum: Momentum,
    #[serde(skip)]
    system: WindowSystem,
}

/// Evaluates `$body` with `$w` as the table's width, on the widest vectors if that is above 1.
macro_rules! with_width {
    ($table:expr, $w:ident => $body:expr) => {
        if $table.width() == 1 {
            const $w: usize = 1;
            $body
        } else {
            const $w: usize = Table::WIDE;
            dispatch!(Level::new(), _simd => $body)
        }
    };
}

impl Lazy {
    pub fn new(method: Method, outputs: usize) -> Self {
        Self {
            table: Table::new(outputs, with_rule!(method, R, N => N)),
            clock: Clock::default(),
            momentum: Momentum::default(),
            system: WindowSystem::default(),
        }
    }

    pub fn widen(&mut self, columns: usize) -> Result<(), Error> {
        self.table.widen(columns)
    }

    pub fn regroup(&mut self, outputs: usize, first: usize) -> Result<(), Error> {
        self.table = self.table.regrouped(outputs, first)?;
        Ok(())
    }

    pub fn weight(&self, settings: &Settings, feature: usize, output: usize) -> f64 {
        with_rule!(settings.method, R, N => {
            let state = self.table.state::<N>(feature, output);
            <R as Rule<N>>::at(settings, self.clock).final_weight(state)
        })
    }

    pub fn predict(&self, settings: &Settings, row: SparseRow<'_>, scores: &mut [f64]) {
        with_rule!(settings.method, R, N => with_width!(self.table, W => {
            let (rule, of) = (<R as Rule<N>>::at(settings, self.clock), scores.len().div_ceil(W));
            for (index, scores) in scores.chunks_mut(W).enumerate() {
                let (group, weight) = (Group { index, of }, |state: [f64; N]| rule.final_weight(state));
                let found = self.table.score::<N, W>(group, row, settings.intercept, weight).0;
                scores.copy_from_slice(&found[..scores.len()]);
            }
        }));
    }

    #[inline]
    pub fn learn(&mut self, settings: &Settings, sample: Sample<'_>, scores: &mut [f64]) {
        with_rule!(settings.method, R, N => {
            with_width!(self.table, W => self.step::<N, W, R>(settings, sample, scores));
        });
        if settings.method == Method::Adam {
            let features = sample.row.indices.iter().map(|&index| index as usize + 1).chain([0]);
            self.momentum.step(&mut self.table, features, settings.step_size, self.clock.samples);
        }
    }

    #[inline(always)]
    fn step<const N: usize, const W: usize, R: Rule<N>>(
        &mut self,
        settings: &Settings,
        Sample { row, targets, weight }: Sample<'_>,
        scores: &mut [f64],
    ) {
        let rule = R::at(settings, self.clock);
        let of = if W == 1 { 1 } else { self.table.outputs().div_ceil(W) };
        for index in 0..of {
            let group = Group { index, of };
            let (found, squares) =
                self.table
                    .score::<N, W>(group, row, settings.intercept, |state| rule.weight(state));
            let (gain, cap) = gain_and_cap(settings, squares, weight);
            let mut multipliers = [0.0; W];
            let outputs = scores[index * W..].iter_mut().zip(&targets[index * W..]);
            for (lane, (score, &target)) in outputs.take(W).enumerate() {
                *score = found[lane];
                multipliers[lane] = capped(gain * settings.cost.slope(*score, target), cap);
            }
            if multipliers != [0.0; W] {
                self.table.descend(group, row, settings.intercept, rule, multipliers);
            }
        }
        self.tick(rule.threshold_step());
    }

    /// Projects onto all the samples of `history` at once.
    pub fn learn_window(
        &mut self,
        settings: &Settings,
        history: &History,
        weight: f64,
        scores: &mut [f64],
    ) {
        with_rule!(settings.method, R, N => match self.table.width() {
            1 => self.window_step::<N, 1, R>(settings, history, weight, scores),
            _ => self.window_step::<N, { Table::WIDE }, R>(settings, history, weight, scores),
        });
    }

    fn window_step<const N: usize, const W: usize, R: Rule<N>>(
        &mut self,
        settings: &Settings,
        history: &History,
        weight: f64,
        scores: &mut [f64],
    ) {
        let (rule, intercept) = (R::at(settings, self.clock), settings.intercept);
        let (of, len) = (scores.len().div_ceil(W), history.len());
        let share = projection_share(weight, settings.step_size);
        for (index, scores) in scores.chunks_mut(W).enumerate() {
            let (group, mut errors) = (Group { index, of }, [[0.0; MAX_WINDOW]; W]);
            for age in (0..len).rev() {
                let weight = |state| rule.weight(state);
                let found = self.table.score::<N, W>(group, history.row(age), intercept, weight).0;
                for (lane, score) in scores.iter_mut().enumerate() {
                    *score = found[lane];
                    errors[lane][age] = *score - history.targets(age)[index * W + lane];
                }
            }
            for errors in &mut errors[..scores.len()] {
                let gram = |i, j| history.overlap(i, j) + intercept * intercept;
                self.system.solve(gram, settings.regulariser, &mut errors[..len]);
            }
            (0..len).for_each(|age| {
                let multipliers: [f64; W] =
                    from_fn(|lane| capped(share * errors[lane][age], LARGEST_MULTIPLIER));
                self.table.descend(group, history.row(age), intercept, rule, multipliers);
            });
        }
        self.tick(rule.threshold_step());
    }

    #[inline(always)]
    fn tick(&mut self, threshold: f64) {
        self.clock.samples += 1;
        self.clock.threshold_total += threshold;
    }

    pub fn is_sound(&self, method: Method, columns: usize, outputs: usize) -> bool {
        self.table.is_sound(with_rule!(method, R, N => N))
            && (self.table.features() - 1, self.table.outputs()) == (columns, outputs)
            && self.momentum.is_sound(columns + 1)
    }
}

/// What multiplies the cost's slope, and the largest multiplier allowed.
#[inline(always)]
fn gain_and_cap(settings: &Settings, squares: f64, weight: f64) -> (f64, f64) {
    let Settings { method, cost, step_size, regulariser, .. } = *settings;
    if !cost.is_projection() {
        return (weight, LARGEST_MULTIPLIER);
    }
    let (share, padding, cap) = match method {
        Method::PassiveAggressive => (1.0, regulariser, weight * step_size),
        Method::PassiveAggressive2 => (1.0, 0.5 / (weight * step_size), LARGEST_MULTIPLIER),
        _ if weight != 1.0 && method.has_window() => {
            (projection_share(weight, step_size), regulariser, LARGEST_MULTIPLIER)
        }
        _ => (weight, regulariser, LARGEST_MULTIPLIER),
    };
    (if squares > 0.0 { share / (squares + padding) } else { 0.0 }, cap)
}

/// Keeps the state finite even when a step is so large that the method diverges.
#[inline(always)]
fn capped(multiplier: f64, cap: f64) -> f64 {
    match multiplier {
        _ if multiplier.abs() <= cap => multiplier,
        _ if multiplier.is_nan() => 0.0,
        _ => cap.copysign(multiplier),
    }
}
