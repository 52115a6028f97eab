//! The small linear system behind a projection onto several equations at once.

use nalgebra::{Cholesky, DMatrix, DVectorViewMut};

/// The most samples in a window.
pub const MAX_WINDOW: usize = 64;

/// Solves `(Xᵀ Q⁻¹ X + δI) a = e` for a window of samples, without allocating.
///
/// The projection of `w` onto the window's equations is then `w − Q⁻¹ X a`.
#[derive(Clone, Debug, Default)]
pub struct WindowSystem {
    matrix: DMatrix<f64>,
}

impl WindowSystem {
    /// Replaces `errors` with `a`. `gram(i, j)` is asked for `j ≤ i` only.
    ///
    /// A singular system, which needs a `regulariser` of 0 or next to it, gives `a = 0`.
    pub fn solve(
        &mut self,
        mut gram: impl FnMut(usize, usize) -> f64,
        regulariser: f64,
        errors: &mut [f64],
    ) {
        let order = errors.len();
        if let [error] = errors {
            let norm = gram(0, 0) + regulariser;
            *error = if norm > 0.0 { *error / norm } else { 0.0 };
            return;
        }
        let mut matrix = std::mem::take(&mut self.matrix);
        if matrix.nrows() != order {
            matrix = DMatrix::zeros(order, order);
        }
        for i in 0..order {
            (0..=i).for_each(|j| matrix[(i, j)] = gram(i, j));
            matrix[(i, i)] += regulariser;
        }
        match Cholesky::new(matrix) {
            Some(factor) => {
                factor.solve_mut(&mut DVectorViewMut::from_slice(errors, order));
                self.matrix = factor.unpack_dirty();
            }
            None => errors.fill(0.0),
        }
    }
}
