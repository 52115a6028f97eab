//! Sets to minimise over.
//!
//! | Set | Points | Oracle's cost |
//! |---|---|---|
//! | [`Simplex`] | `x ≥ 0`, `Σx = r` | `O(n)` |
//! | [`CappedSimplex`] | `0 ≤ x ≤ c`, `Σx = r` | `O(n)` |
//! | [`Bounds`] | `l ≤ x ≤ u` | `O(n)` |
//! | [`Ball`] | `‖x‖ₚ ≤ r`, for any `p ≥ 1` | `O(n)` |
//! | [`KSparse`] | `‖x‖∞ ≤ r`, `‖x‖₁ ≤ kr` | `O(n)` |
//! | [`ConvexHull`] | Mixtures of `m` given points | `O(mn)` |
//! | [`NuclearBall`] | Matrices whose singular values sum to at most `r` | Some matrix-vector products |
//! | [`Product`] | A set for each block of coordinates | The sum of theirs |
//! | [`Oracle`] | Your own, from a closure | Yours |

mod ball;
mod bounds;
mod convex_hull;
mod k_sparse;
mod membership;
mod nuclear_ball;
mod product;
mod select;
mod simplex;

pub use ball::Ball;
pub use bounds::Bounds;
pub use convex_hull::ConvexHull;
pub use k_sparse::KSparse;
pub(crate) use membership::check_start;
pub use nuclear_ball::NuclearBall;
pub use product::Product;
pub use simplex::{CappedSimplex, Simplex};

use numerics::check::Check;

use crate::Error;

/// A compact convex set, seen through its linear minimisation oracle.
pub trait FeasibleSet {
    /// Overwrites `vertex` with a point of the set that minimises `⟨direction, ·⟩`. The sets of
    /// this crate give ties to the lowest index, so runs repeat exactly.
    ///
    /// # Panics
    /// If the slices are empty, or not both of the set's [`dimension`](Self::dimension).
    fn minimize_linear(&mut self, direction: &[f64], vertex: &mut [f64]);

    /// The length that points must have, or `None` if any length will do.
    fn dimension(&self) -> Option<usize> {
        None
    }

    /// Whether `point` lies within the set's bounds exactly, and its sums and norms to 10⁻⁹.
    /// Solvers ask this once, of their start.
    ///
    /// The default spends up to 100 calls of the oracle in search of a plane that separates the
    /// point from the set, and accepts the point if it finds none.
    fn contains(&mut self, point: &[f64]) -> bool {
        !membership::is_separated(&mut |cost, vertex| self.minimize_linear(cost, vertex), point)
    }

    /// A point of the set with `len` coordinates, to start from.
    ///
    /// # Errors
    /// If `len` is zero or not the set's dimension.
    fn some_point(&mut self, len: usize) -> Result<Vec<f64>, Error> {
        Error::check_length(
            "a point",
            self.dimension(),
            Error::check_count("the dimension", len)?,
        )?;
        let mut point = vec![0.0; len];
        self.minimize_linear(&vec![0.0; len], &mut point);
        Ok(point)
    }
}

impl<S: FeasibleSet + ?Sized> FeasibleSet for Box<S> {
    fn minimize_linear(&mut self, direction: &[f64], vertex: &mut [f64]) {
        (**self).minimize_linear(direction, vertex);
    }

    fn dimension(&self) -> Option<usize> {
        (**self).dimension()
    }

    fn contains(&mut self, point: &[f64]) -> bool {
        (**self).contains(point)
    }
}

/// Your own set, from a closure that does the work of [`FeasibleSet::minimize_linear`].
///
/// ```
/// use opt_core::sets::{FeasibleSet, Oracle};
///
/// // The corner x ≥ 0, x₀ + x₁ ≤ 1.
/// let mut corner = Oracle(|cost: &[f64], vertex: &mut [f64]| {
///     let best = usize::from(cost[1] < cost[0]);
///     vertex.fill(0.0);
///     vertex[best] = f64::from(cost[best] < 0.0);
/// });
/// assert!(corner.contains(&[0.2, 0.3]) && !corner.contains(&[0.6, 0.6]));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Oracle<F>(pub F);

impl<F: FnMut(&[f64], &mut [f64])> FeasibleSet for Oracle<F> {
    fn minimize_linear(&mut self, direction: &[f64], vertex: &mut [f64]) {
        self.0(direction, vertex);
    }
}

#[track_caller]
fn check_lengths(set: &impl FeasibleSet, direction: &[f64], vertex: &[f64]) {
    let len = set.dimension().unwrap_or(direction.len());
    assert!(direction.len() == len && vertex.len() == len, "both must have the set's dimension");
}
