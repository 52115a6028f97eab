//! Comparing settings by their losses on rows that they have not learnt.

use fearless_simd::{f32x16, prelude::*};
use numerics::math::ln;
use numerics::simd::{Block, LANES, flat};
use serde::{Deserialize, Serialize};

use super::Tuning;
use super::lanes::{Lanes, Regrouping};

/// What an [`Estimator`](super::Estimator) has seen of its settings' performance: the mean loss of
/// each, and for a named method the line that turns scores into log-odds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judge {
    lanes: Lanes,
    /// The weight of the rows judged, as far as they are remembered.
    mass: f64,
    rows: u64,
    losses: [f64; LANES],
    /// What each loss is multiplied by before they are compared.
    handicaps: [f64; LANES],
    leader: usize,
    calibration: Option<Calibration>,
}

/// Platt's scaling in every lane, fitted by one Newton step a row.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Calibration {
    slopes: Vec<Block>,
    offsets: Vec<Block>,
    /// The Fisher information: slope with slope, slope with offset, offset with offset.
    information: [Vec<Block>; 3],
}

impl Calibration {
    fn new(lanes: Lanes) -> Self {
        let information = [0.0; 3].map(|value| lanes.filled(value));
        Self { slopes: lanes.filled(1.0), offsets: lanes.filled(0.0), information }
    }

    fn parts(&mut self) -> impl Iterator<Item = &mut Vec<Block>> {
        [&mut self.slopes, &mut self.offsets].into_iter().chain(&mut self.information)
    }
}

impl Judge {
    pub(super) fn new(lanes: Lanes, grid: &[Tuning], calibrates: bool) -> Self {
        /// The share of the loss that it is worth to make the penalty `e` times as strong, and to
        /// make the step `e` times as short. A long step wins some comparisons by luck.
        const PREFERENCES: (f64, f64) = (0.005, 0.004);
        let handicaps = std::array::from_fn(|at| {
            let Tuning { step_size, l1 } = grid[at % grid.len()];
            1.0 - PREFERENCES.0 * ln(l1.clamp(1e-3, 1e3))
                + PREFERENCES.1 * ln(step_size.clamp(1e-6, 1e6))
        });
        let calibration = calibrates.then(|| Calibration::new(lanes));
        Self { lanes, mass: 0.0, rows: 0, losses: [0.0; LANES], handicaps, leader: 0, calibration }
    }

    /// The loss of the best setting, with its handicap. Lower is better.
    pub fn best_loss(&self) -> f64 {
        self.standing(self.best())
    }

    /// Forgets the losses, and keeps the leader until there are new ones.
    pub fn restart(&mut self) {
        (self.mass, self.rows) = (0.0, 0);
    }

    pub(super) fn leader(&self) -> usize {
        self.leader
    }

    fn standing(&self, setting: usize) -> f64 {
        Some(self.losses[setting] * self.handicaps[setting])
            .filter(|loss| !loss.is_nan())
            .unwrap_or(f64::INFINITY)
    }

    fn best(&self) -> usize {
        let better =
            |best, other| if self.standing(other) < self.standing(best) { other } else { best };
        (1..self.lanes.settings).fold(0, better)
    }

    /// The share of its memory that the judge keeps at the next row, if row `t` is to count in
    /// proportion to `t`: early rows say little of a setting's end.
    #[inline(always)]
    pub(super) fn fading(&self) -> f64 {
        self.rows as f64 / (self.rows as f64 + 1.0)
    }

    /// Counts one row's losses, after multiplying the weight of the earlier rows by `kept`.
    #[inline(always)]
    pub(super) fn tally(&mut self, losses: &Block, weight: f64, kept: f64) {
        /// How many rows pass between two elections, once there have been that many squared.
        const TERM: u64 = 32;
        self.mass = self.mass * kept + weight;
        let rate = weight / self.mass;
        for (mean, &loss) in self.losses.iter_mut().zip(&losses.0) {
            *mean += rate * (f64::from(loss) - *mean);
        }
        self.rows += 1;
        if self.rows < TERM * TERM || self.rows.is_multiple_of(TERM) {
            self.leader = self.best();
        }
    }

    /// The slope and offset of one lane's log-odds.
    #[inline]
    pub(super) fn line(&self, lane: usize, priors: &[Block]) -> (f64, f64) {
        self.calibration.as_ref().map_or((1.0, flat(priors)[lane].into()), |lines| {
            (flat(&lines.slopes)[lane].into(), flat(&lines.offsets)[lane].into())
        })
    }

    /// Applies each lane's line to its score, or where none is fitted adds the prior.
    #[inline(always)]
    pub(super) fn calibrate<S: Simd>(
        &self,
        simd: S,
        scores: &[Block],
        priors: &[Block],
        calibrated: &mut [Block],
    ) {
        for (at, (score, calibrated)) in scores.iter().zip(calibrated).enumerate() {
            calibrated.store(match &self.calibration {
                Some(lines) => {
                    score.load(simd) * lines.slopes[at].load(simd) + lines.offsets[at].load(simd)
                }
                None => score.load(simd) + priors[at].load(simd),
            });
        }
    }

    /// Improves the lines, given each lane's raw score and its probability less the truth.
    #[inline(always)]
    pub(super) fn refit<S: Simd>(
        &mut self,
        simd: S,
        scores: &[Block],
        errors: &[Block],
        weight: f32,
        kept: f32,
    ) {
        /// What is believed before any row: about one row's worth of information.
        const PRIOR: f32 = 0.25;
        /// No row moves a slope by more than this share of it, or an offset by more than this.
        const TRUST: f32 = 0.25;
        let Some(Calibration { slopes, offsets, information: [ss, so, oo] }) =
            &mut self.calibration
        else {
            return;
        };
        let within = |change: f32x16<S>| change.max(-TRUST).min(TRUST);
        for (at, (score, error)) in scores.iter().zip(errors).enumerate() {
            let (score, error, slope) = (score.load(simd), error.load(simd), slopes[at].load(simd));
            let curvature = error.abs() * (-error.abs() + 1.0) * weight;
            let add = |sum: &mut Block, term: f32x16<S>| {
                sum.store(sum.load(simd) * kept + term);
                sum.load(simd)
            };
            // In the logarithm of the slope, which keeps it positive and ignores the scores' unit.
            let a = add(&mut ss[at], curvature * score * score) * slope * slope + PRIOR;
            let b = add(&mut so[at], curvature * score) * slope;
            let c = add(&mut oo[at], curvature) + PRIOR;
            let step = error * weight / (a * c - b * b).max(a * c * 1e-4);
            let pull = score * slope;
            slopes[at].store((slope - slope * within(step * (c * pull - b))).max(1e-6).min(1e6));
            let offset = offsets[at].load(simd);
            offsets[at].store(offset - within(step * (a - b * pull)));
        }
    }

    /// The leader's mean loss times the rows judged: about the number of its mistakes.
    pub(super) fn evidence(&self) -> f64 {
        self.losses[self.leader] * self.rows as f64
    }

    /// Whether there is nothing to learn from a row's losses.
    #[inline(always)]
    pub(super) fn is_idle(&self) -> bool {
        self.lanes.settings == 1 && self.calibration.is_none()
    }

    pub(super) fn regroup(&mut self, change: Regrouping) {
        self.lanes = change.new;
        if let Some(lines) = &mut self.calibration {
            let mut new = Calibration::new(change.new);
            new.parts().zip(lines.parts()).for_each(|(to, from)| change.carry(from, to));
            *lines = new;
        }
        self.losses.rotate_left(change.first_setting);
        self.handicaps.rotate_left(change.first_setting);
        self.leader = self.best();
    }

    pub(super) fn is_sound(&self, lanes: Lanes) -> bool {
        let fits = |part: &Vec<Block>| part.len() == lanes.blocks();
        self.lanes == lanes
            && self.leader < lanes.settings
            && self.calibration.iter().all(|lines| {
                fits(&lines.slopes) && fits(&lines.offsets) && lines.information.iter().all(fits)
            })
    }
}
