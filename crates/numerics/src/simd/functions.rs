//! Transcendental functions of vectors, accurate to a few units in the last place.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::{f32x16, i32x16, prelude::*};

/// `ln 2` split so that the first part times any exponent is exact.
const LN_2_HIGH: f32 = 355.0 / 512.0;
const LN_2_LOW: f32 = (std::f64::consts::LN_2 - LN_2_HIGH as f64) as f32;
/// Adding this rounds to an integer, and leaves it in the low bits.
const ROUNDER: f32 = (3 << 22) as f32;
const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
/// Between these, `eˣ` is a normal number.
const EXP_RANGE: (f32, f32) = (-87.0, 88.0);

/// Evaluates a polynomial whose coefficients run from the highest power down.
#[inline(always)]
fn horner<S: Simd, const N: usize>(x: f32x16<S>, coefficients: [f32; N]) -> f32x16<S> {
    let mut sum = f32x16::splat(x.simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum * x + coefficient;
    }
    sum
}

/// `eˣ`. It is 0 below −87, so never subnormal, and stops growing at 88.
#[inline(always)]
pub fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let clamped = x.max(EXP_RANGE.0).min(EXP_RANGE.1);
    let shifted = clamped * LOG2_E + ROUNDER;
    let exponent = shifted - ROUNDER;
    let rest = clamped - exponent * LN_2_HIGH - exponent * LN_2_LOW;
    let taylor = [1.0 / 5040.0, 1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let scale = (shifted.bitcast::<i32x16<S>>() << MANTISSA_BITS) + 1f32.to_bits() as i32;
    let value = horner(rest, taylor) * scale.bitcast::<f32x16<S>>();
    x.simd_lt(EXP_RANGE.0).select(f32x16::splat(x.simd, 0.0), value)
}

/// The natural logarithm of positive normal numbers.
#[inline(always)]
pub fn ln<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // Split x into 2ᵉ·m with m between √½ and √2, where the series of atanh is short.
    let bits = x.bitcast::<i32x16<S>>();
    let exponent = (bits - FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA_BITS;
    let mantissa = (bits - (exponent << MANTISSA_BITS)).bitcast::<f32x16<S>>();
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let series = horner(ratio * ratio, [2.0 / 9.0, 2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0]);
    exponent.to_float::<f32x16<S>>() * LN_2 + ratio * series
}

/// Returns `exp ψ(x + 4)` and `ψ(x + 4) − ψ(x)`.
#[inline(always)]
fn shifted_digamma<S: Simd>(x: f32x16<S>) -> (f32x16<S>, f32x16<S>) {
    // The four reciprocals pair up: 1/x + 1/(x + 3), and 1/(x + 1) + 1/(x + 2).
    let (pair_sum, pair_product) = (x + x + 3.0, x * (x + 3.0));
    let shift = pair_sum / pair_product + pair_sum / (pair_product + 2.0);
    let centre = x + 3.5;
    let inverse = f32x16::splat(x.simd, 1.0) / centre;
    let series = horner(inverse * inverse, [10_313.0 / 2_903_040.0, -37.0 / 5760.0, 1.0 / 24.0]);
    (centre + inverse * series, shift)
}

/// The digamma function `ψ(x)`, for `x > 0`.
#[inline(always)]
pub fn digamma<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let (grown, shift) = shifted_digamma(x);
    ln(grown) - shift
}

/// `exp ψ(x)` for `x > 0`, without a logarithm. It is 0 for `x` below about 0.0118.
#[inline(always)]
pub fn exp_digamma<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let (grown, shift) = shifted_digamma(x);
    grown * exp(-shift)
}
