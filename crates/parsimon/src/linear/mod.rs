//! Sparse linear classifiers and regressors, from files or from memory.
//!
//! A [`Model`] is an [`Estimator`](prox::online::Estimator) with the names of its features and
//! classes. [`Training`] makes one from a file; [`predict`], [`evaluate`] and [`show`] use it.
//! In memory, a [`TrainingSet`] does what `Training` does, and [`Model::learn`] takes one row.
//!
//! ```
//! use parsimon::linear::{Model, Options, Schedule, Target, Task, TrainingSet};
//!
//! let mut model = Model::new(Options::default(), Task::Classification, 2, &["cold", "hot"])?;
//! let mut set = TrainingSet::new(&mut model);
//! for kelvin in 270..330 {
//!     set.push([(1, kelvin as f32)], Target::Class(usize::from(kelvin > 300)), 1.0)?;
//! }
//! set.fit(Schedule::default(), |_| std::ops::ControlFlow::Continue(()))?;
//!
//! let mut scores = [0.0];
//! model.predictor().scores([(1, 320.0)], &mut scores);
//! assert_eq!(model.classes()[Task::best_class(&scores)], "hot");
//! # Ok::<(), parsimon::linear::Error>(())
//! ```

mod census;
mod classes;
mod data;
mod deck;
mod error;
mod evaluation;
mod features;
mod model;
mod numbered;
mod output;
mod packed;
mod passes;
mod predictor;
mod progress;
mod table;
mod training;
mod training_set;

pub use data::Data;
pub use error::{Error, Result};
pub use evaluation::{Evaluation, evaluate};
pub use formats::labelled::Format;
pub use model::Model;
pub use output::{Columns, predict, show};
pub use passes::Schedule;
pub use predictor::Predictor;
pub use progress::{Losses, Progress};
pub use prox::online::{Cost, Method, Options, Scaling, Target, Task};
pub use table::{Role, Roles};
pub use training::{Event, Trained, Training};
pub use training_set::TrainingSet;
