//! Each method as a rule on one weight's state, in a form that untouched weights need not follow.
//!
//! A rule is built afresh for each sample, from the settings and the [`Clock`].

use serde::{Deserialize, Serialize};

use super::{Method, Settings};
use crate::soft_threshold;

/// What all weights share.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Clock {
    /// The samples learnt.
    pub samples: u64,
    /// The sum of every forward-backward threshold so far.
    pub threshold_total: f64,
}

/// A rule whose state is `N` numbers a weight, all 0 at first.
pub(super) trait Rule<const N: usize>: Copy {
    /// The rule for reading weights at `clock`, and for learning the sample after it.
    fn at(settings: &Settings, clock: Clock) -> Self;

    /// The weight at which the next gradient is taken.
    fn weight(self, state: [f64; N]) -> f64;

    /// The weight that predicts.
    #[inline(always)]
    fn final_weight(self, state: [f64; N]) -> f64 {
        self.weight(state)
    }

    /// The state after a gradient.
    fn moved(self, state: [f64; N], gradient: f64) -> [f64; N];

    /// What this sample adds to [`Clock::threshold_total`].
    #[inline(always)]
    fn threshold_step(self) -> f64 {
        0.0
    }
}

/// PDA with the Euclidean metric, and the RDA family. The state is `−s`.
#[derive(Clone, Copy)]
pub(super) struct Dual {
    scale: f64,
    threshold: f64,
}

impl Rule<1> for Dual {
    #[inline(always)]
    fn at(&Settings { method, step_size, l1, .. }: &Settings, clock: Clock) -> Self {
        let time = clock.samples.max(1) as f64;
        match method {
            Method::Rda | Method::DualAveraging => {
                Self { scale: step_size / time.sqrt(), threshold: l1 * time }
            }
            Method::ConstantRda => Self { scale: step_size, threshold: l1 * time },
            Method::PassiveAggressive | Method::PassiveAggressive2 => {
                Self { scale: 1.0, threshold: 0.0 }
            }
            _ => Self { scale: step_size, threshold: l1 },
        }
    }

    #[inline(always)]
    fn weight(self, [dual]: [f64; 1]) -> f64 {
        self.scale * soft_threshold(dual, self.threshold)
    }

    #[inline(always)]
    fn moved(self, [dual]: [f64; 1], gradient: f64) -> [f64; 1] {
        [dual - gradient]
    }
}

/// Averaged PDA. Beside `−s` it keeps how far the weighted sum of past values lags behind it.
#[derive(Clone, Copy)]
pub(super) struct AveragedDual {
    dual: Dual,
    /// `1 + 2 + … + t`.
    mass: f64,
}

impl Rule<2> for AveragedDual {
    #[inline(always)]
    fn at(settings: &Settings, clock: Clock) -> Self {
        let time = clock.samples as f64;
        Self { dual: Dual::at(settings, clock), mass: time * (time + 1.0) / 2.0 }
    }

    #[inline(always)]
    fn weight(self, [dual, _]: [f64; 2]) -> f64 {
        self.dual.weight([dual])
    }

    #[inline(always)]
    fn final_weight(self, [dual, lag]: [f64; 2]) -> f64 {
        self.dual.weight([dual + lag / self.mass.max(1.0)])
    }

    #[inline(always)]
    fn moved(self, [dual, lag]: [f64; 2], gradient: f64) -> [f64; 2] {
        [dual - gradient, lag + self.mass * gradient]
    }
}

/// SGD, FOBOS and Euclidean APFBS. The state is a weight, and the threshold it has already paid.
#[derive(Clone, Copy)]
pub(super) struct Forward {
    step: f64,
    l1: f64,
    owed: f64,
}

impl Rule<2> for Forward {
    #[inline(always)]
    fn at(&Settings { method, step_size, l1, .. }: &Settings, clock: Clock) -> Self {
        let decays = matches!(method, Method::Sgd | Method::Fobos);
        let step = if decays { step_size / (clock.samples as f64 + 1.0).sqrt() } else { step_size };
        Self { step, l1, owed: clock.threshold_total }
    }

    #[inline(always)]
    fn weight(self, [weight, paid]: [f64; 2]) -> f64 {
        soft_threshold(weight, self.owed - paid)
    }

    #[inline(always)]
    fn moved(self, state: [f64; 2], gradient: f64) -> [f64; 2] {
        [self.weight(state) - self.step * gradient, self.owed]
    }

    #[inline(always)]
    fn threshold_step(self) -> f64 {
        self.step * self.l1
    }
}

/// The constants of the AdaGrad family, whose three rules differ in the size of their state.
#[derive(Clone, Copy)]
pub(super) struct Adaptive {
    step: f64,
    floor: f64,
    /// `λt`.
    threshold: f64,
}

impl Adaptive {
    #[inline(always)]
    fn new(&Settings { step_size, l1, regulariser, .. }: &Settings, clock: Clock) -> Self {
        // Keeps an untouched weight at 0, where it would be 0/0.
        const LEAST_FLOOR: f64 = 1e-100;
        let threshold = l1 * clock.samples as f64;
        Self { step: step_size, floor: regulariser.max(LEAST_FLOOR), threshold }
    }

    #[inline(always)]
    fn rate(self, squares: f64) -> f64 {
        self.step / (self.floor + squares.sqrt())
    }
}

/// AdaGrad-RDA. The state is `−s` and `Σg²`.
impl Rule<2> for Adaptive {
    #[inline(always)]
    fn at(settings: &Settings, clock: Clock) -> Self {
        Self::new(settings, clock)
    }

    #[inline(always)]
    fn weight(self, [dual, squares]: [f64; 2]) -> f64 {
        self.rate(squares) * soft_threshold(dual, self.threshold)
    }

    #[inline(always)]
    fn moved(self, [dual, squares]: [f64; 2], gradient: f64) -> [f64; 2] {
        [dual - gradient, squares + gradient * gradient]
    }
}

/// AdaGrad and AdaGrad-FBS. The state is a weight, its rate, `Σg²` and the `λt` already paid.
impl Rule<4> for Adaptive {
    #[inline(always)]
    fn at(settings: &Settings, clock: Clock) -> Self {
        Self::new(settings, clock)
    }

    #[inline(always)]
    fn weight(self, [weight, rate, _, paid]: [f64; 4]) -> f64 {
        soft_threshold(weight, rate * (self.threshold - paid))
    }

    #[inline(always)]
    fn moved(self, state: [f64; 4], gradient: f64) -> [f64; 4] {
        let squares = state[2] + gradient * gradient;
        let rate = self.rate(squares);
        [self.weight(state) - rate * gradient, rate, squares, self.threshold]
    }
}

/// FTRL-Proximal. The state is the weight, `−z` and `√Σg²`.
#[derive(Clone, Copy)]
pub(super) struct Ftrl {
    inverse_step: f64,
    l1: f64,
    l2: f64,
}

impl Rule<3> for Ftrl {
    #[inline(always)]
    fn at(&Settings { step_size, l1, l2, .. }: &Settings, _: Clock) -> Self {
        Self { inverse_step: 1.0 / step_size, l1, l2 }
    }

    #[inline(always)]
    fn weight(self, [weight, ..]: [f64; 3]) -> f64 {
        weight
    }

    #[inline(always)]
    fn moved(self, [weight, dual, root]: [f64; 3], gradient: f64) -> [f64; 3] {
        let grown = (root * root + gradient * gradient).sqrt();
        let dual = dual - gradient + weight * (grown - root) * self.inverse_step;
        let curvature = (1.0 + grown) * self.inverse_step + self.l2;
        [soft_threshold(dual, self.l1) / curvature, dual, grown]
    }
}

/// AdaDelta. The state is the weight, the means of `g²` and of the squared moves, and their time.
#[derive(Clone, Copy)]
pub(super) struct AdaDelta {
    step: f64,
    time: f64,
}

impl AdaDelta {
    const DECAY: f64 = 0.95;
    const FLOOR: f64 = 1e-6;
    /// The decay over each gap. The last, below 10⁻²², stands for all longer gaps.
    const DECAYS: &[f64; 1024] = &{
        let (mut powers, mut gap) = ([1.0; 1024], 1);
        while gap < powers.len() {
            powers[gap] = powers[gap - 1] * Self::DECAY;
            gap += 1;
        }
        powers
    };
}

impl Rule<4> for AdaDelta {
    #[inline(always)]
    fn at(settings: &Settings, clock: Clock) -> Self {
        Self { step: settings.step_size, time: clock.samples as f64 }
    }

    #[inline(always)]
    fn weight(self, [weight, ..]: [f64; 4]) -> f64 {
        weight
    }

    #[inline(always)]
    fn moved(self, [weight, squares, moves, time]: [f64; 4], gradient: f64) -> [f64; 4] {
        let idle = Self::DECAYS[((self.time - time) as usize).min(Self::DECAYS.len() - 1)];
        let blend =
            |mean: f64, value: f64| Self::DECAY * mean + (1.0 - Self::DECAY) * value * value;
        let (squares, moves) = (blend(idle * squares, gradient), idle * moves);
        let change = gradient * ((moves + Self::FLOOR) / (squares + Self::FLOOR)).sqrt();
        [weight - self.step * change, squares, blend(moves, change), self.time + 1.0]
    }
}

/// Adam's part in a sample: the gradient waits, after the weight and its two moments, for
/// [`Momentum`](super::momentum::Momentum) to apply it.
#[derive(Clone, Copy)]
pub(super) struct Pending;

impl Rule<4> for Pending {
    #[inline(always)]
    fn at(_: &Settings, _: Clock) -> Self {
        Self
    }

    #[inline(always)]
    fn weight(self, [weight, ..]: [f64; 4]) -> f64 {
        weight
    }

    #[inline(always)]
    fn moved(self, [weight, mean, squares, _]: [f64; 4], gradient: f64) -> [f64; 4] {
        [weight, mean, squares, gradient]
    }
}

/// Evaluates `$body` with `$rule` as the method's rule type and `$n` as the size of its state.
macro_rules! with_rule {
    ($method:expr, $rule:ident, $n:ident => $body:expr) => {{
        use $crate::online::{Method::*, rules};
        match $method {
            Pda | FlatPda | Rda | ConstantRda | DualAveraging | PassiveAggressive
            | PassiveAggressive2 => with_rule!(@ Dual, 1, $rule, $n, $body),
            AveragedPda => with_rule!(@ AveragedDual, 2, $rule, $n, $body),
            Apfbs | Fobos | Sgd | ConstantSgd => with_rule!(@ Forward, 2, $rule, $n, $body),
            AdaGradRda => with_rule!(@ Adaptive, 2, $rule, $n, $body),
            AdaGrad | AdaGradFbs => with_rule!(@ Adaptive, 4, $rule, $n, $body),
            Ftrl => with_rule!(@ Ftrl, 3, $rule, $n, $body),
            AdaDelta => with_rule!(@ AdaDelta, 4, $rule, $n, $body),
            Adam => with_rule!(@ Pending, 4, $rule, $n, $body),
        }
    }};
    (@ $type:ident, $size:literal, $rule:ident, $n:ident, $body:expr) => {{
        #[allow(dead_code)]
        type $rule = rules::$type;
        const $n: usize = $size;
        $body
    }};
}
pub(super) use with_rule;
