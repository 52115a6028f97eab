//! New operators from old, by rules that are exact under every diagonal metric.
//!
//! There is no rule for a sum over the same coordinates, because chaining two operators does
//! not in general give the operator of the sum. The pairs for which it does have their own types.

mod conjugate;
mod scaled;
mod separable_sum;
mod translated;

pub use conjugate::Conjugate;
pub use scaled::Scaled;
pub use separable_sum::SeparableSum;
pub use translated::Translated;
