//! What can be wrong with a setting.

/// A setting outside its legal range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// GS-OPT's `p`.
    #[error("the Bernoulli probability must lie in (0, 1), got {0}")]
    Probability(f64),
    /// GS-OPT's `ν`.
    #[error("the mixing weight must lie in [0, 1], got {0}")]
    MixingWeight(f64),
}
