//! Projection-free optimisation: GS-OPT, OPE and Frank-Wolfe.
//!
//! Minimise `f = g + h` over any set that has a linear oracle:
//!
//! ```
//! use opt_core::{Schedule, Solver, Stop, Stream, Sum, sets::Simplex};
//!
//! // ½‖x − a‖² + ½‖x − b‖² is least at the midpoint of a and b.
//! let distance_to = |centre: [f64; 2]| {
//!     move |x: &[f64], gradient: &mut [f64]| {
//!         gradient.copy_from_slice(&[x[0] - centre[0], x[1] - centre[1]]);
//!         0.5 * (gradient[0] * gradient[0] + gradient[1] * gradient[1])
//!     }
//! };
//! let problem = Sum::new(distance_to([0.2, 0.8]), distance_to([0.4, 0.6]), Simplex, &[0.5, 0.5]);
//! let mut solver = Solver::new(problem, Schedule::gs_opt(0.5, 0.3)?, Stream::new(1));
//! let outcome = solver.run(Stop { gap: 1e-4, iterations: 100_000 });
//! assert!((outcome.point[0] - 0.3).abs() < 0.01);
//! # Ok::<(), opt_core::Error>(())
//! ```

mod error;
mod gap;
mod objective;
mod schedule;
pub mod sets;
mod solver;
mod stop;
mod sum;

pub use error::Error;
pub use gap::{frank_wolfe_gap, picked_gap};
pub use numerics::random::Stream;
pub use objective::Objective;
pub use schedule::{Mixing, Schedule, Weights};
pub use sets::FeasibleSet;
pub use solver::{Certified, Problem, Solver};
pub use stop::{Outcome, Stop, StopReason};
pub use sum::Sum;
