//! When a run ends, and what it reports on the way and at the end.

use std::ops::ControlFlow;

use numerics::check::Check;

use crate::Error;

/// A run ends as soon as either limit is met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    gap: f64,
    iterations: usize,
}

impl Stop {
    /// Stop once the Frank-Wolfe gap is at most `gap`, or after `iterations` steps in all.
    ///
    /// # Errors
    /// If `gap` is negative or NaN.
    pub fn new(gap: f64, iterations: usize) -> Result<Self, Error> {
        Ok(Self { gap: Error::check("the gap", gap, gap >= 0.0, "in [0, ∞]")?, iterations })
    }

    /// Stop after `iterations` steps in all, or sooner at a stationary point.
    pub fn after(iterations: usize) -> Self {
        Self { gap: 0.0, iterations }
    }

    fn reason(self, progress: Progress<'_>) -> Option<StopReason> {
        if !(progress.gap.is_finite() && progress.value.is_finite()) {
            Some(StopReason::NotFinite)
        } else if progress.gap <= self.gap {
            Some(StopReason::GapReached)
        } else {
            (progress.iterations >= self.iterations).then_some(StopReason::IterationLimit)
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
    /// The observer asked to stop.
    Interrupted,
    /// No step lowers the objective: the gap is down to rounding, or the gradient is wrong.
    Stalled,
    /// The value or the gradient held a NaN or an infinity.
    NotFinite,
}

/// What an observer sees of each iterate, the first and the last included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress<'a> {
    /// The iterate.
    pub point: &'a [f64],
    /// The objective there.
    pub value: f64,
    /// The Frank-Wolfe gap there.
    pub gap: f64,
    /// The steps taken since the solver was made.
    pub iterations: usize,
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

/// What the solvers share, so that one loop runs them all.
pub(crate) trait Iterative {
    fn certify(&mut self) -> Progress<'_>;

    /// Takes a step, or returns `false` if there is none to take.
    fn advance(&mut self) -> bool;

    fn drive(
        &mut self,
        stop: Stop,
        mut observer: impl FnMut(Progress<'_>) -> ControlFlow<()>,
    ) -> Outcome {
        let end = |Progress { point, value, gap, iterations }: Progress<'_>, reason| Outcome {
            point: point.to_vec(),
            value,
            gap,
            iterations,
            reason,
        };
        loop {
            let progress = self.certify();
            let interruption = observer(progress).is_break().then_some(StopReason::Interrupted);
            if let Some(reason) = stop.reason(progress).or(interruption) {
                return end(progress, reason);
            }
            if !self.advance() {
                return end(self.certify(), StopReason::Stalled);
            }
        }
    }
}
