//! The numerical floor under every Parsimon crate.
//!
//! Everything here gives the same bits on every processor, which is what lets a seed fix a
//! whole result: vectors have one logical width, nothing is fused, and no function comes from
//! the platform's maths library.

pub mod check;
pub mod dense;
pub mod descent;
pub mod math;
pub mod random;
pub mod short_words;
pub mod simd;
pub mod sparse;
