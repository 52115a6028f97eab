//! The step rules at work.

use numerics::descent::Trial;

use super::StepRule;

/// A step must gain this share of what its tangent promises. An exact one on a parabola gains ½.
const LEAST_GAIN: f64 = 0.25;
/// A refused step shrinks to within these shares of itself.
const SHRINKAGE: (f64, f64) = (1e-2, 0.7);
const MAX_TRIALS: usize = 100;

/// The objective along `x + step·d`, as seen from `x`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub value: f64,
    pub slope: f64,
    /// `‖d‖²`.
    pub squared_length: f64,
    /// The longest step that stays in the set.
    pub longest: f64,
}

/// A step rule, and what it has learned.
#[derive(Clone, Debug)]
pub(super) struct LineSearch {
    rule: StepRule,
    curvature: f64,
    first_value: f64,
    steps: f64,
}

impl LineSearch {
    pub fn new(rule: StepRule, first_value: f64) -> Self {
        let curvature = if let StepRule::Short { lipschitz } = rule { lipschitz } else { 0.0 };
        Self { rule, curvature, first_value, steps: 0.0 }
    }

    /// Moves along `line` by `visit`, which goes to a step and returns the value and slope there.
    /// If no step helps, it ends at the line's origin and returns `false`.
    pub fn search(&mut self, line: Line, mut visit: impl FnMut(f64) -> (f64, f64)) -> bool {
        let short = -line.slope / (self.curvature * line.squared_length);
        let mut step = match self.rule {
            StepRule::OpenLoop => 2.0 / (self.steps + 2.0),
            StepRule::Short { .. } | StepRule::Adaptive => short.min(line.longest),
        };
        self.steps += 1.0;
        for _ in (0..MAX_TRIALS).take_while(|_| line.slope < 0.0) {
            let (value, slope) = visit(step);
            if self.rule != StepRule::Adaptive {
                return true;
            }
            let promise = -line.slope * step;
            let trial = Trial { values: [line.value, value], slopes: [-promise, slope * step] };
            let rise = trial.rise(self.first_value);
            if rise <= (1.0 - LEAST_GAIN) * promise {
                // A step that the boundary cut short may be too tiny to measure anything.
                if step < line.longest {
                    let seen = 2.0 * rise / (step * step * line.squared_length);
                    self.curvature = seen.max(0.5 * self.curvature);
                }
                return true;
            }
            step *= (0.5 * promise / rise).clamp(SHRINKAGE.0, SHRINKAGE.1);
        }
        visit(0.0);
        false
    }
}
