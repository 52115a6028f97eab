//! Seeded random draws that repeat exactly on every platform.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::math::{exp, ln};

/// A stream of random numbers.
///
/// Give each unit of work its own [`keyed`](Self::keyed) stream, and the result no longer
/// depends on which thread does the work, or when.
///
/// ```
/// use numerics::random::Stream;
/// let draw = |document| Stream::keyed(7, &[document]).uniform();
/// assert_eq!(draw(3), draw(3));
/// assert_ne!(draw(3), draw(4));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stream(Xoshiro256PlusPlus);

/// Folds `keys` into `seed`, so that each list of keys names an unrelated seed.
#[inline]
pub fn derive_seed(seed: u64, keys: impl IntoIterator<Item = u64>) -> u64 {
    let scramble = |value| SplitMix64::seed_from_u64(value).next_u64();
    keys.into_iter().fold(scramble(seed), |state, key| scramble(state ^ key))
}

impl Stream {
    /// The stream of `seed`.
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// One of the many independent streams of `seed`, named by `keys`.
    #[inline]
    pub fn keyed(seed: u64, keys: &[u64]) -> Self {
        Self::new(derive_seed(seed, keys.iter().copied()))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A uniform draw from `[0, 1)`.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A uniform draw from `[low, high)`.
    #[inline]
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.uniform()
    }

    /// A uniform draw from `0..count`, with a bias below `count / 2⁶⁴`.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// `true` with the given probability.
    #[inline]
    pub fn bernoulli(&mut self, probability: f64) -> bool {
        self.uniform() < probability
    }

    /// A standard normal draw, by Marsaglia's polar method.
    pub fn normal(&mut self) -> f64 {
        loop {
            let (x, y) = (self.between(-1.0, 1.0), self.between(-1.0, 1.0));
            let radius_squared = x * x + y * y;
            if 0.0 < radius_squared && radius_squared < 1.0 {
                return x * (-2.0 * ln(radius_squared) / radius_squared).sqrt();
            }
        }
    }

    /// A Gamma(`shape`, 1) draw, by Marsaglia and Tsang's method.
    ///
    /// # Panics
    /// Unless `shape` is finite and at least 1.
    pub fn gamma(&mut self, shape: f64) -> f64 {
        assert!(shape >= 1.0 && shape.is_finite(), "this Gamma shape is finite and at least 1");
        let d = shape - 1.0 / 3.0;
        loop {
            let x = self.normal();
            let root = 1.0 + x / (9.0 * d).sqrt();
            let v = root * root * root;
            if v <= 0.0 {
                continue;
            }
            let u = 1.0 - self.uniform();
            // The first bound accepts most draws without a logarithm.
            if u < 1.0 - 0.0331 * (x * x) * (x * x) || ln(u) < 0.5 * x * x + d * (1.0 - v + ln(v)) {
                return d * v;
            }
        }
    }

    /// The logarithm of a Gamma(`shape`, 1) draw, which for a small shape would itself underflow.
    ///
    /// # Panics
    /// Unless `shape` is positive and finite.
    pub fn ln_gamma(&mut self, shape: f64) -> f64 {
        assert!(shape > 0.0, "a Gamma shape is positive");
        if shape < 1.0 {
            return ln(self.gamma(shape + 1.0)) + ln(1.0 - self.uniform()) / shape;
        }
        ln(self.gamma(shape))
    }

    /// Overwrites `point` with a draw from the symmetric Dirichlet(`concentration`).
    pub fn dirichlet(&mut self, concentration: f64, point: &mut [f64]) {
        point.fill_with(|| self.ln_gamma(concentration));
        let largest = point.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        point.iter_mut().for_each(|value| *value = exp(*value - largest));
        let total: f64 = point.iter().sum();
        point.iter_mut().for_each(|value| *value /= total);
    }

    /// An index drawn by weight, given the running totals of the weights.
    ///
    /// # Panics
    /// If `running_totals` is empty.
    pub fn categorical(&mut self, running_totals: &[f64]) -> usize {
        let (total, earlier) = running_totals.split_last().expect("at least one category");
        let target = self.uniform() * total;
        earlier.partition_point(|&sum| sum <= target)
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
