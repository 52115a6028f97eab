//! Nonlinear regression by Gaussian kernels of many widths, on a dictionary that prunes itself.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use numerics::check::Check;
use numerics::math::{ln, pow};
use numerics::simd::{Block, blocks_for, exp, flat_mut};
use serde::{Deserialize, Serialize};

use super::Method;
use crate::{Error, group_shrinkage};

/// No centre is pruned while there are fewer than this.
const LEAST_CENTRES: usize = 20;

/// The `δ` added to the squared norm of the kernels' values.
const REGULARISER: f32 = 1e-5;

/// Kernels are cut off below `e` to this power, where their squares would be subnormal.
const LEAST_EXPONENT: f32 = -30.0;

/// The height of each Gaussian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Peak {
    /// `(2πv)^(−d/2)`, so that it integrates to 1, as in the paper. Only for few dimensions.
    Density,
    /// 1.
    One,
}

/// What defines a [`Multikernel`] regressor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KernelSettings {
    /// [`Method::Pda`] or [`Method::Apfbs`].
    pub method: Method,
    /// The step `η`, in `(0, 2)`.
    pub step_size: f64,
    /// The group threshold `θ` on each centre's coefficients.
    pub threshold: f64,
    /// A centre is dropped when the norm of its coefficients is below this.
    pub prune_below: f64,
    /// The most centres. Beyond it the weakest is dropped.
    pub max_centres: usize,
    /// The variance `v` of each kernel `exp(−‖x − c‖² / 2v)`.
    pub variances: Vec<f64>,
    /// The kernels' height.
    pub peak: Peak,
}

impl KernelSettings {
    /// Settings for PDA on `dimension` inputs and a target that are roughly standardised.
    pub fn new(dimension: usize) -> Self {
        let variance = |at: u8| dimension.max(1) as f64 * pow(2.0, -0.45 * f64::from(at));
        Self {
            method: Method::Pda,
            step_size: 0.5,
            threshold: 2e-5,
            prune_below: 1e-12,
            max_centres: 1000,
            variances: (0..16).map(variance).collect(),
            peak: Peak::One,
        }
    }

    /// The settings of Ushio and Yukawa's experiment: 54 variances from 10⁻⁴ to 90, `η = 0.3`, and
    /// `θ = 10⁻⁶` for PDA or 10⁻⁸ for APFBS.
    pub fn published(method: Method) -> Self {
        let decade = |power: i8| (1..=9).map(move |a: u8| f64::from(a) * pow(10.0, power.into()));
        Self {
            method,
            step_size: 0.3,
            threshold: if method == Method::Apfbs { 1e-8 } else { 1e-6 },
            prune_below: 1e-12,
            max_centres: usize::MAX,
            variances: (-4..=1).flat_map(decade).collect(),
            peak: Peak::Density,
        }
    }

    fn log_peak(&self, variance: f64, dimension: usize) -> f64 {
        match self.peak {
            Peak::Density => -0.5 * dimension as f64 * ln(std::f64::consts::TAU * variance),
            Peak::One => 0.0,
        }
    }

    fn check(&self, dimension: usize) -> Result<(), Error> {
        if !matches!(self.method, Method::Pda | Method::Apfbs) {
            return Err(Error::Unsupported("multikernel regression is by PDA or APFBS"));
        }
        let Self { step_size: step, max_centres: most, .. } = *self;
        Error::check("the step size", step, step > 0.0 && step < 2.0, "in (0, 2)")?;
        Error::check_non_negative("the threshold", self.threshold)?;
        Error::check_non_negative("the pruning level", self.prune_below)?;
        Error::check("the most centres", most as f64, most > 0, "at least 1")?;
        Error::check("the dimension", dimension as f64, dimension > 0, "at least 1")?;
        Error::check("the number of kernels", 0.0, !self.variances.is_empty(), "at least 1")?;
        self.variances.iter().try_for_each(|&variance| {
            let is_legal =
                (1e-30..1e30).contains(&variance) && self.log_peak(variance, dimension) < 30.0;
            let range = "in (10⁻³⁰, 10³⁰), with a peak below e³⁰";
            Error::check("a kernel's variance", variance, is_legal, range).map(drop)
        })
    }
}

/// Multikernel regression (Ushio and Yukawa 2019): `f(x) = Σⱼ Σₘ hⱼₘ kₘ(x, cⱼ)`.
///
/// Each sample becomes a centre. The coefficients take a projection step onto `f(x) = y`, each
/// centre's are shrunk as a group, and centres that shrink away are dropped. PDA steps from the
/// sum of all steps, and APFBS from the shrunk coefficients. A sample costs centres × kernels.
///
/// ```
/// use prox::online::{KernelSettings, Multikernel};
///
/// let mut model = Multikernel::new(KernelSettings::new(1), 1)?;
/// for x in (0..1000).map(|n| (n * 37 % 101) as f64 / 25.0 - 2.0) {
///     model.learn(&[x], x.abs());
/// }
/// assert!((model.predict(&[-1.0]) - 1.0).abs() < 0.05);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Multikernel {
    settings: KernelSettings,
    dimension: usize,
    /// Each kernel is `exp(log_peak + rate·‖x − c‖²)`.
    log_peaks: Vec<Block>,
    rates: Vec<Block>,
    centres: Vec<f64>,
    /// By centre, the coefficients before shrinking.
    duals: Vec<Block>,
    /// By centre, the factor that shrinks them.
    factors: Vec<f32>,
    #[serde(skip)]
    kernels: Vec<Block>,
}
numerics::checked_serde!(Multikernel);

impl Multikernel {
    /// Starts with no centres, for inputs of `dimension` numbers.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(settings: KernelSettings, dimension: usize) -> Result<Self, Error> {
        settings.check(dimension)?;
        let width = blocks_for(settings.variances.len());
        let (mut log_peaks, mut rates) =
            (vec![Block([f32::MIN; 16]); width], vec![Block::ZERO; width]);
        for (at, &variance) in settings.variances.iter().enumerate() {
            flat_mut(&mut log_peaks)[at] = settings.log_peak(variance, dimension) as f32;
            flat_mut(&mut rates)[at] = (-0.5 / variance) as f32;
        }
        let (centres, duals, factors, kernels) = Default::default();
        Ok(Self { settings, dimension, log_peaks, rates, centres, duals, factors, kernels })
    }

    /// The settings.
    pub fn settings(&self) -> &KernelSettings {
        &self.settings
    }

    /// The dictionary: one point for each centre.
    pub fn centres(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.centres.chunks_exact(self.dimension)
    }

    /// The estimate `f(input)`.
    ///
    /// # Panics
    /// If `input` has the wrong length.
    pub fn predict(&self, input: &[f64]) -> f64 {
        dispatch!(Level::new(), simd => self.evaluate(simd, input, |_, _| {}).0).into()
    }

    /// Learns one finite sample, and returns the estimate from before the step.
    ///
    /// # Panics
    /// If `input` has the wrong length.
    pub fn learn(&mut self, input: &[f64], target: f64) -> f64 {
        assert_eq!(input.len(), self.dimension, "one number for each dimension");
        self.centres.extend_from_slice(input);
        self.factors.push(0.0);
        self.duals.resize(self.factors.len() * self.rates.len(), Block::ZERO);
        let mut kernels = std::mem::take(&mut self.kernels);
        kernels.resize(self.duals.len(), Block::ZERO);
        let estimate = dispatch!(Level::new(), simd => {
            let (estimate, squares) = self.evaluate(simd, input, |at, values| kernels[at].store(values));
            let stride = (self.settings.step_size * (target - f64::from(estimate))) as f32 / (squares + REGULARISER);
            self.step(simd, &kernels, if (stride * stride).is_finite() { stride } else { 0.0 });
            estimate
        });
        self.kernels = kernels;
        estimate.into()
    }

    /// The estimate and the kernels' squared norm. `keep` is shown every block of kernels.
    #[inline(always)]
    fn evaluate<S: Simd>(
        &self,
        simd: S,
        input: &[f64],
        mut keep: impl FnMut(usize, f32x16<S>),
    ) -> (f32, f32) {
        assert_eq!(input.len(), self.dimension, "one number for each dimension");
        let (zero, width) = (f32x16::splat(simd, 0.0), self.rates.len());
        let (mut estimate, mut squares) = (zero, zero);
        for (index, (centre, &factor)) in self.centres().zip(&self.factors).enumerate() {
            let distance: f64 = centre.iter().zip(input).map(|(c, x)| (c - x) * (c - x)).sum();
            let (distance, mut sum) = ((distance as f32).min(f32::MAX), zero);
            for (block, dual) in self.duals[index * width..][..width].iter().enumerate() {
                let exponent =
                    self.log_peaks[block].load(simd) + self.rates[block].load(simd) * distance;
                let values = exponent.simd_gt(LEAST_EXPONENT).select(exp(exponent), zero);
                keep(index * width + block, values);
                sum += values * dual.load(simd);
                squares += values * values;
            }
            estimate += sum * factor;
        }
        (estimate.reduce_sum(), squares.reduce_sum())
    }

    /// Moves, shrinks and prunes the centres.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, kernels: &[Block], stride: f32) {
        let KernelSettings { method, threshold, prune_below, max_centres, .. } = self.settings;
        let (width, may_prune) = (self.rates.len(), self.factors.len() >= LEAST_CENTRES);
        let mut weakest = (f32::INFINITY, 0);
        // Backwards, so that the centre that fills a gap has had its step.
        for index in (0..self.factors.len()).rev() {
            let start = if method == Method::Apfbs { self.factors[index] } else { 1.0 };
            let mut squares = f32x16::splat(simd, 0.0);
            for (dual, values) in
                self.duals[index * width..][..width].iter_mut().zip(&kernels[index * width..])
            {
                let moved = dual.load(simd) * start + values.load(simd) * stride;
                dual.store(moved);
                squares += moved * moved;
            }
            let norm = squares.reduce_sum().sqrt();
            self.factors[index] = group_shrinkage(norm, threshold as f32);
            if may_prune && norm * self.factors[index] < prune_below as f32 {
                self.remove(index);
            } else if norm < weakest.0 {
                weakest = (norm, index);
            }
        }
        if self.factors.len() > max_centres {
            self.remove(weakest.1);
        }
    }

    fn remove(&mut self, index: usize) {
        fn swap_remove<T: Copy>(items: &mut Vec<T>, index: usize, width: usize) {
            let last = items.len() - width;
            items.copy_within(last.., index * width);
            items.truncate(last);
        }
        swap_remove(&mut self.centres, index, self.dimension);
        swap_remove(&mut self.duals, index, self.rates.len());
        self.factors.swap_remove(index);
    }

    fn is_sound(&self) -> bool {
        let (count, width) = (self.factors.len(), blocks_for(self.settings.variances.len()));
        self.settings.check(self.dimension).is_ok()
            && count <= self.settings.max_centres
            && (self.log_peaks.len(), self.rates.len()) == (width, width)
            && count.checked_mul(self.dimension) == Some(self.centres.len())
            && self.duals.len() == count * width
    }
}
