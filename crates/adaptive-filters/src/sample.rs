//! The types that audio comes in.

/// Larger magnitudes are cut to this, which keeps every power finite in `f32`.
const LARGEST: f32 = 65_536.0;

/// Smaller magnitudes count as zero: their powers would be subnormal, and slow.
const SMALLEST: f32 = 1e-12;

/// `value` within `±largest`, or zero if it is not finite or next to nothing.
#[inline(always)]
pub(crate) fn tame(value: f32, largest: f32) -> f32 {
    if (SMALLEST..=f32::MAX).contains(&value.abs()) { value.clamp(-largest, largest) } else { 0.0 }
}

/// An audio sample: `i16`, or `f32` with full scale at ±1.
pub trait Sample: Copy {
    /// The value with full scale at ±1. NaN and the infinities count as silence.
    fn to_f32(self) -> f32;

    /// The nearest sample to `value`. An integer type saturates.
    fn from_f32(value: f32) -> Self;
}

impl Sample for f32 {
    #[inline(always)]
    fn to_f32(self) -> f32 {
        tame(self, LARGEST)
    }

    #[inline(always)]
    fn from_f32(value: f32) -> Self {
        value
    }
}

impl Sample for i16 {
    #[inline(always)]
    fn to_f32(self) -> f32 {
        f32::from(self) / 32_768.0
    }

    #[inline(always)]
    fn from_f32(value: f32) -> Self {
        // Adding 1.5·2²³ rounds to an integer and leaves it in the low bits, with no library call.
        ((value * 32_768.0).clamp(-32_768.0, 32_767.0) + 12_582_912.0).to_bits() as i16
    }
}
