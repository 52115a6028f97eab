//! A memoryless model of a loudspeaker that is driven too hard.
//!
//! It emits `x·(c₀ + c₁|x| + c₂x² + c₃x)` when sent `x`. The echo is linear in the coefficients
//! once each *bend* (`x|x|`, `x³`, `x²`) has passed through the echo path, so they are fitted by
//! recursive least squares beside the path itself.

use nalgebra::{SMatrix, SVector};
use serde::{Deserialize, Serialize};

use super::signal::TINY;

pub(super) const BENDS: usize = 3;
pub(super) const TERMS: usize = 1 + BENDS;

/// What remains of the evidence after a long block.
const CURVE_MEMORY: f32 = 0.97;
/// The precision of the prior belief that each bend is absent at the peak amplitude.
const CURVE_PRIOR: f32 = 150.0;
/// The share of the least-squares step that is taken, since the filter chases the same error.
const CURVE_STEP: f32 = 1.0;
/// What remains of the peak after a long block of sound.
const PEAK_MEMORY: f64 = 0.9995;

/// The normal equations of one long block, for the emitted signal and then each bend.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Evidence {
    pub gradient: [f32; TERMS],
    /// Only the lower triangle is filled.
    pub curvature: [[f32; TERMS]; TERMS],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Loudspeaker {
    coefficients: [f64; TERMS],
    information: [[f64; TERMS]; TERMS],
    /// The curve is known up to this amplitude, and goes on as a straight line.
    known_peak: f32,
    block_peak: f32,
}

impl Default for Loudspeaker {
    fn default() -> Self {
        let (coefficients, information) = ([1.0, 0.0, 0.0, 0.0], Default::default());
        Self { coefficients, information, known_peak: 0.0, block_peak: 0.0 }
    }
}

impl Loudspeaker {
    /// The gain for small signals.
    pub fn gain(&self) -> f32 {
        self.coefficients[0] as f32
    }

    pub fn note_peak(&mut self, peak: f32) {
        self.block_peak = self.block_peak.max(peak);
    }

    /// Writes one bend of `sent`, or with `None` what the loudspeaker emits.
    #[inline(always)]
    pub fn shape(&self, bend: Option<usize>, sent: &[f32], output: &mut [f32]) {
        let [linear, magnitude, square, signed] = match bend {
            Some(bend) => std::array::from_fn(|term| f32::from(term == bend + 1)),
            None => self.coefficients.map(|coefficient| coefficient as f32),
        };
        for (output, &x) in output.iter_mut().zip(sent) {
            let size = if x.abs() < self.known_peak { x.abs() } else { self.known_peak };
            *output = x * (linear + size * (magnitude + square * size) + signed * size.copysign(x));
        }
    }

    pub fn learn(&mut self, evidence: &Evidence) {
        let old_peak = f64::from(self.known_peak);
        let peak = (PEAK_MEMORY * old_peak).max(std::mem::take(&mut self.block_peak).into());
        self.known_peak = peak as f32;

        let fresh = SMatrix::<f64, TERMS, TERMS>::from_fn(|row, column| {
            evidence.curvature[row.max(column)][row.min(column)].into()
        });
        let information = f64::from(CURVE_MEMORY) * SMatrix::from(self.information) + fresh;
        self.information = information.into();

        // The size of each term at the peak puts all the coefficients on one scale.
        let size = SVector::from([1.0, peak, peak * peak, peak]);
        let prior = size.component_mul(&size) * f64::from(CURVE_PRIOR);
        let mut coefficients = SVector::from(self.coefficients);
        let departure = coefficients - SVector::from(Self::default().coefficients);
        let pull = prior.component_mul(&departure) * f64::from(1.0 - CURVE_MEMORY);
        let Some(factor) = (information + SMatrix::from_diagonal(&prior)).cholesky() else {
            return;
        };
        let gradient = SVector::from(evidence.gradient.map(f64::from));
        // A wrong gain is the filter's business, so what a gain explains is left out.
        let gradient =
            gradient - fresh.column(0) * (gradient[0] / (fresh[(0, 0)] + f64::from(TINY)));
        let step = factor.solve(&(gradient - pull)) * f64::from(CURVE_STEP);
        coefficients += step;
        let is_plausible = (0.25..4.0).contains(&coefficients[0])
            && coefficients.component_mul(&size).iter().all(|term| term.abs() < 4.0);
        if is_plausible {
            self.coefficients = coefficients.into();
        } else if old_peak < peak {
            // A curve fitted to whispers says nothing about shouts.
            *self = Self { known_peak: self.known_peak, ..Self::default() };
        }
    }
}
