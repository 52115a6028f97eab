//! When a run ends, and what it returns.

/// A run ends as soon as either limit is met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// The Frank-Wolfe gap that is small enough.
    pub gap: f64,
    /// The most steps to take.
    pub iterations: usize,
}

impl Stop {
    /// Why to stop at this gap after this many steps, if at all.
    pub fn reason(&self, gap: f64, iterations: usize) -> Option<StopReason> {
        if !gap.is_finite() {
            Some(StopReason::NotFinite)
        } else if gap <= self.gap {
            Some(StopReason::GapReached)
        } else {
            (iterations >= self.iterations).then_some(StopReason::IterationLimit)
        }
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopReason {
    /// The gap fell to the one asked for.
    GapReached,
    /// The steps ran out first.
    IterationLimit,
    /// The gradient held a NaN or an infinity.
    NotFinite,
}

/// The end of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The last iterate.
    pub point: Vec<f64>,
    /// The objective there.
    pub value: f64,
    /// The Frank-Wolfe gap there.
    pub gap: f64,
    /// The steps taken since the solver was made.
    pub iterations: usize,
    /// Why the run ended.
    pub reason: StopReason,
}
