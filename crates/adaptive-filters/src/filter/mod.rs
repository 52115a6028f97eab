//! The textbook filters, behind one type.

mod affine;
mod delay_line;
mod frequency;
mod gains;
mod projection;
mod rls;
mod settings;
mod sparse;

use fearless_simd::dispatch;
use numerics::simd::level;
use prox::online::Method;
use serde::{Deserialize, Serialize};

use self::affine::Affine;
use self::frequency::Frequency;
use self::gains::{Gains, Rule};
use self::rls::Rls;
pub use self::settings::{Algorithm, FilterSettings};
use self::sparse::Sparse;
use crate::Error;
use crate::sample::tame;

/// Larger magnitudes are cut to this, which keeps every product finite in `f32`.
const LARGEST: f32 = 1e12;

/// An adaptive FIR filter on a delay line.
///
/// It predicts `desired(n)` as `Σₖ weights[k]·input(n − k)` and learns from the error. Samples
/// may come one by one or in blocks of any size, with the same result and no latency. Nothing is
/// allocated after [`new`](Self::new). NaN and the infinities count as zero.
///
/// A filter alone does not survive double talk; for calls, use a [`Canceller`](crate::Canceller).
///
/// ```
/// use adaptive_filters::{Algorithm, Filter, FilterSettings};
///
/// let mut filter = Filter::new(&FilterSettings::new(Algorithm::Apa { order: 2 }, 4))?;
/// let input = |n: i32| if n < 0 { 0.0 } else { ((n * n) as f32).sin() };
/// for n in 0..500 {
///     filter.step(input(n), 0.5 * input(n - 2));
/// }
/// assert!((filter.weights()[2] - 0.5).abs() < 1e-5);
/// # Ok::<(), adaptive_filters::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Filter {
    settings: FilterSettings,
    state: State,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum State {
    Affine(Affine),
    Gains(Gains),
    Sparse(Sparse),
    Rls(Rls),
    Frequency(Frequency),
}

#[derive(Clone, Copy, PartialEq)]
enum Learning {
    Active,
    Frozen,
}

impl Filter {
    /// A filter with zero weights and a silent past.
    ///
    /// # Errors
    /// If a setting is outside its range.
    pub fn new(settings: &FilterSettings) -> Result<Self, Error> {
        settings.check()?;
        let gains = |rule| State::Gains(Gains::new(settings, rule));
        let sparse =
            |method, share, l1| Sparse::new(settings, method, share, l1).map(State::Sparse);
        let state = match settings.algorithm {
            Algorithm::Nlms | Algorithm::Apa { .. } => State::Affine(Affine::new(settings)),
            Algorithm::Pnlms => gains(Rule::Duttweiler),
            Algorithm::Ipnlms { proportion } | Algorithm::Ipapa { proportion, .. } => {
                gains(Rule::Mixed(proportion))
            }
            Algorithm::Papa { euclidean_share, .. } => sparse(Method::Pda, euclidean_share, 0.0)?,
            Algorithm::Apfbs { euclidean_share, l1, .. } => {
                sparse(Method::Apfbs, euclidean_share, l1)?
            }
            Algorithm::Pda { euclidean_share, l1, .. } => sparse(Method::Pda, euclidean_share, l1)?,
            Algorithm::Rls { forgetting } => State::Rls(Rls::new(settings, forgetting)),
            Algorithm::FrequencyDomain { block } => {
                State::Frequency(Frequency::new(settings, block))
            }
        };
        Ok(Self { settings: *settings, state })
    }

    /// Takes in one sample, and returns the error of the prediction made before learning from it.
    pub fn step(&mut self, input: f32, desired: f32) -> f32 {
        let mut error = [0.0];
        self.process(&[input], &[desired], &mut error);
        error[0]
    }

    /// Like [`step`](Self::step), but learns nothing: for when your own detector hears double talk.
    pub fn step_frozen(&mut self, input: f32, desired: f32) -> f32 {
        let mut error = [0.0];
        self.run(&[input], &[desired], &mut error, Learning::Frozen);
        error[0]
    }

    /// Overwrites `errors` with the result of a [`step`](Self::step) on each sample.
    ///
    /// # Panics
    /// If the lengths differ.
    pub fn process(&mut self, input: &[f32], desired: &[f32], errors: &mut [f32]) {
        assert!(input.len() == desired.len() && input.len() == errors.len(), "one length for all");
        self.run(input, desired, errors, Learning::Active);
    }

    fn run(&mut self, input: &[f32], desired: &[f32], errors: &mut [f32], learning: Learning) {
        dispatch!(level(), simd => {
            for ((&input, &desired), error) in input.iter().zip(desired).zip(errors) {
                let (input, desired) = (tame(input, LARGEST), tame(desired, LARGEST));
                let exact = match &mut self.state {
                    State::Affine(filter) => filter.step(simd, input, desired.into(), learning),
                    State::Gains(filter) => filter.step(input.into(), desired.into(), learning),
                    State::Sparse(filter) => filter.step(input.into(), desired.into(), learning),
                    State::Rls(filter) => filter.step(input.into(), desired.into(), learning),
                    State::Frequency(filter) => filter.step(simd, input, desired, learning),
                };
                *error = if (exact as f32).is_finite() { exact as f32 } else { desired };
            }
        });
    }

    /// The impulse response learnt so far: the weight of the newest input first. It allocates.
    pub fn weights(&self) -> Vec<f64> {
        match &self.state {
            State::Affine(filter) => filter.weights(),
            State::Gains(filter) => filter.weights.clone(),
            State::Sparse(filter) => filter.weights().to_vec(),
            State::Rls(filter) => filter.weights.clone(),
            State::Frequency(filter) => dispatch!(level(), simd => filter.weights(simd)),
        }
    }

    /// The settings that the filter was made with.
    pub fn settings(&self) -> &FilterSettings {
        &self.settings
    }
}
