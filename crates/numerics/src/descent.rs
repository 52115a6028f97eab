//! The test that a backtracking search puts to a step.

/// Differences of values below this share of their size are mostly rounding.
const VALUE_NOISE: f64 = 1e-10;

/// What a smooth function did along a step `d` from `x`.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// `f(x)` and `f(x + d)`.
    pub values: [f64; 2],
    /// `⟨∇f(x), d⟩` and `⟨∇f(x + d), d⟩`.
    pub slopes: [f64; 2],
}

impl Trial {
    /// How far the function rose above its tangent: `f(x + d) − f(x) − ⟨∇f(x), d⟩`.
    ///
    /// Near a minimum that difference drowns in the rounding of values of size `value_scale`,
    /// which would stall a search at half the digits. There the slopes give it instead, exactly
    /// for a quadratic. The result is `∞` if anything is not finite.
    pub fn rise(self, value_scale: f64) -> f64 {
        let ([before, after], [first, last]) = (self.values, self.slopes);
        let (by_values, by_slopes) = (after - before - first, 0.5 * (last - first));
        if !(by_values.is_finite() && by_slopes.is_finite()) {
            return f64::INFINITY;
        }
        let noise = VALUE_NOISE * value_scale.abs().max(before.abs());
        if by_values.abs() > noise { by_values } else { by_slopes }
    }
}
