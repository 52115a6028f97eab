//! Linear models learnt from a stream, one sample at a time.
//!
//! | To | Use |
//! |---|---|
//! | Classify or regress with no tuning or scaling | [`Estimator`] |
//! | Run a published [`Method`] exactly, at fixed settings | [`Learner`] |
//! | Run PDA or APFBS on a window of dense samples that you keep | [`Proportionate`] |
//! | Fit a nonlinear function | [`Multikernel`] |

mod cost;
mod estimator;
mod field;
mod flat;
mod history;
mod judge;
mod lanes;
mod lazy;
mod learner;
mod method;
mod momentum;
mod multikernel;
mod names;
mod options;
mod proportionate;
mod race;
mod rules;
mod scaler;
mod settings;
mod solo;
mod table;
mod targets;
mod task;
mod window;

pub use cost::Cost;
pub use estimator::{Estimator, MAX_CLASSES, MAX_WEIGHTS, Outcome, Visit};
pub use judge::Judge;
pub use learner::{Learner, Sample};
pub use method::Method;
pub use multikernel::{KernelSettings, Multikernel, Peak};
pub use numerics::sparse::{SparseRow, SparseRows};
pub use options::{Options, Scaling};
pub use proportionate::Proportionate;
pub use race::Tuning;
pub use settings::Settings;
pub use task::{Target, Task};
pub use window::{MAX_WINDOW, WindowSystem};
