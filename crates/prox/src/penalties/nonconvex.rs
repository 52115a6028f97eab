//! Penalties that leave large coordinates unshrunk, at the price of convexity.
//!
//! Each operator returns a global minimiser for every step size, also where the step is so long
//! that the problem it solves is not convex.

use numerics::check::Check;

use crate::metric::with_steps;
use crate::operator::{check_lengths, checked_len};
use crate::per_coordinate::with_column;
use crate::shrink::clamp;
use crate::{Error, Metric, Operator, PerCoordinate, dense, soft_threshold};

/// The count of non-zeros, `Σ λᵢ[xᵢ ≠ 0]`. Its operator is the hard threshold at `√(2λᵢt/qᵢ)`.
///
/// ```
/// use prox::{L0, Metric, Operator};
///
/// let mut x = [2.5, -1.5];
/// L0::new(2.0)?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [2.5, 0.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct L0 {
    strength: PerCoordinate,
}

impl L0 {
    /// Takes `λ`, for all coordinates or for each.
    ///
    /// # Errors
    /// If a strength is negative or not finite.
    pub fn new(strength: impl Into<PerCoordinate>) -> Result<Self, Error> {
        Ok(Self { strength: strength.into().non_negative("the l0 strength")? })
    }
}

impl Operator for L0 {
    fn value(&self, x: &[f64]) -> f64 {
        let len = checked_len(self, x);
        with_column!(l0 = self.strength => {
            dense::sum(len, (x, l0), |(x, l0)| if x == 0.0 { 0.0 } else { l0 })
        })
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        with_steps!(steps = metric => with_column!(l0 = self.strength => {
            dense::update(x, (l0, steps), |x, (l0, step)| keep_if_square_reaches(x, 2.0 * l0 * step));
        }));
    }

    fn dimension(&self) -> Option<usize> {
        self.strength.dimension()
    }
}

/// The minimax concave penalty (Zhang, 2010): `λ|x| − x²/2γ` up to `|x| = γλ`, and flat beyond.
///
/// ```
/// use prox::{Mcp, Metric, Operator};
///
/// let mut x = [0.5, 1.5, 3.0];
/// Mcp::new(1.0, 2.0)?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [0.0, 1.0, 3.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Mcp {
    strength: PerCoordinate,
    reach: f64,
}

impl Mcp {
    /// Takes `λ`, for all coordinates or for each, and the reach `γ`, for which 3 is usual.
    ///
    /// # Errors
    /// If a strength is negative, the reach is not positive, or either is not finite.
    pub fn new(strength: impl Into<PerCoordinate>, reach: f64) -> Result<Self, Error> {
        let strength = strength.into().non_negative("the MCP strength")?;
        Ok(Self { strength, reach: Error::check_positive("the MCP reach", reach)? })
    }
}

impl Operator for Mcp {
    fn value(&self, x: &[f64]) -> f64 {
        let (len, reach) = (checked_len(self, x), self.reach);
        with_column!(strength = self.strength => dense::sum(len, (x, strength), |(x, strength)| {
            let size = clamp(x.abs(), 0.0, reach * strength);
            size * (strength - size * (0.5 / reach))
        }))
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        let reach = self.reach;
        with_steps!(steps = metric => with_column!(strength = self.strength => {
            dense::update(x, (strength, steps), |x, (strength, step)| {
                let shrunk = soft_threshold(x, strength * step) * (reach / (reach - step));
                let firm = if x.abs() < reach * strength { shrunk } else { x };
                let hard = keep_if_square_reaches(x, step * reach * strength * strength);
                if step < reach { firm } else { hard }
            });
        }));
    }

    fn dimension(&self) -> Option<usize> {
        self.strength.dimension()
    }
}

/// The smoothly clipped absolute deviation (Fan and Li, 2001): `λ|x|` up to `|x| = λ`, with a
/// slope that then falls evenly to zero at `|x| = aλ`.
///
/// ```
/// use prox::{Metric, Operator, Scad};
///
/// let mut x = [0.5, 1.5, 2.5, 4.0];
/// Scad::new(1.0, 3.0)?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [0.0, 0.5, 2.0, 4.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Scad {
    strength: PerCoordinate,
    reach: f64,
}

impl Scad {
    /// Takes `λ`, for all coordinates or for each, and the reach `a`, for which 3.7 is usual.
    ///
    /// # Errors
    /// If a strength is negative, the reach is not above 2, or either is not finite.
    pub fn new(strength: impl Into<PerCoordinate>, reach: f64) -> Result<Self, Error> {
        Error::check("the SCAD reach", reach, reach > 2.0 && reach.is_finite(), "in (2, ∞)")?;
        Ok(Self { strength: strength.into().non_negative("the SCAD strength")?, reach })
    }
}

impl Operator for Scad {
    fn value(&self, x: &[f64]) -> f64 {
        let (len, reach) = (checked_len(self, x), self.reach);
        with_column!(strength = self.strength => dense::sum(len, (x, strength), |(x, strength)| {
            let size = clamp(x.abs(), 0.0, reach * strength);
            let bent = soft_threshold(size, strength);
            strength * size - bent * bent * (0.5 / (reach - 1.0))
        }))
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        let reach = self.reach;
        with_steps!(steps = metric => with_column!(strength = self.strength => {
            dense::update(x, (strength, steps), |x, (strength, step)| scad(x, strength, reach, step));
        }));
    }

    fn dimension(&self) -> Option<usize> {
        self.strength.dimension()
    }
}

#[inline(always)]
fn scad(x: f64, strength: f64, reach: f64, step: f64) -> f64 {
    let soft = soft_threshold(x, strength * step);
    if step < reach - 1.0 {
        let bent = soft + soft_threshold(soft, strength) * (step / (reach - 1.0 - step));
        return if x.abs() < reach * strength { bent } else { x };
    }
    // The middle piece is concave, so the minimum lies on the first or on the flat one.
    let near = clamp(soft, -strength, strength);
    let cost_of_near = 2.0 * step * strength * near.abs() + (x - near) * (x - near);
    let cost_of_staying = step * (reach + 1.0) * strength * strength;
    if x.abs() < reach * strength || cost_of_near < cost_of_staying { near } else { x }
}

#[inline(always)]
fn keep_if_square_reaches(x: f64, least_square: f64) -> f64 {
    if x * x < least_square { 0.0 } else { x }
}
