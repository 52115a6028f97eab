//! Sets to minimise over.

mod simplex;

pub use simplex::Simplex;

/// A compact convex set, seen through its linear minimisation oracle.
pub trait FeasibleSet {
    /// Overwrites `vertex` with a point of the set that minimises `⟨direction, ·⟩`.
    fn minimize_linear(&self, direction: &[f64], vertex: &mut [f64]);
}
