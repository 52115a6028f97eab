//! Constrained optimisation without projections: Frank-Wolfe, GS-OPT and OPE.
//!
//! Give a function, as a closure that returns its value and writes its gradient, and a set. Each
//! step heads for a vertex of the set, so iterates stay feasible and tend to be sparse. Every
//! result comes with its *gap*, which for a convex function bounds the distance to the minimum.
//!
//! ```
//! use opt_core::sets::Simplex;
//! use opt_core::{FrankWolfe, Method, Stop, StopReason};
//!
//! // The probability vector nearest to a point.
//! let target = [0.9, 0.5, -0.3];
//! let distance = |x: &[f64], gradient: &mut [f64]| {
//!     (0..3).for_each(|i| gradient[i] = x[i] - target[i]);
//!     0.5 * gradient.iter().map(|g| g * g).sum::<f64>()
//! };
//! let mut solver = FrankWolfe::new(distance, Simplex::UNIT, &[0.0, 0.0, 1.0], Method::default())?;
//! let outcome = solver.run(Stop::new(1e-12, 1000)?);
//! assert_eq!(outcome.reason, StopReason::GapReached);
//! assert!((outcome.point[0] - 0.7).abs() < 1e-9 && outcome.point[2] == 0.0);
//! # Ok::<(), opt_core::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Minimise a smooth function to high accuracy | [`FrankWolfe`], with a [`Variant`] and a [`StepRule`] |
//! | Run GS-OPT or OPE on a non-convex `g + h` | [`Solver`] on a [`Sum`], with a [`Schedule`] |
//! | Choose a set, or bring your own oracle | [`sets`] |
//! | Fit a linear model | [`LeastSquares`] |
//! | Watch or interrupt a run | `run_observed`, which sees each [`Progress`] |
//! | Start warm | Call `run` again, or pass an earlier [`Outcome::point`] as the start |
//!
//! Iterates keep their bounds exactly and their sums to rounding. Bad settings give an [`Error`]
//! that names the legal range; slices of the wrong length panic.

mod error;
mod frank_wolfe;
mod gap;
mod least_squares;
mod objective;
mod schedule;
mod segment;
pub mod sets;
mod solver;
mod stop;
mod sum;

pub use error::Error;
pub use frank_wolfe::{FrankWolfe, Method, StepRule, Variant};
pub use gap::{frank_wolfe_gap, picked_gap};
pub use least_squares::LeastSquares;
pub use numerics::random::Stream;
pub use objective::Objective;
pub use schedule::{Mixing, Schedule, Weights};
pub use sets::FeasibleSet;
pub use solver::{Certified, Problem, Solver};
pub use stop::{Outcome, Progress, Stop, StopReason};
pub use sum::Sum;
