//! The papers' experiments and the project's chores.
//!
//! An [`Experiment`] is a function from a [`Context`] to [`Findings`]: tables and claims. Its
//! CSV, Markdown, plot and snapshot are all made from those tables.

pub mod bench;
mod cache;
mod context;
mod echo;
mod experiments;
pub mod fetch;
mod findings;
pub mod gsopt;
mod nonconvex;
mod pda;
pub mod reproduce;
pub mod snapshots;
pub mod test;
mod wheel;
mod workspace;

pub use context::{Context, Source, timed};
pub use experiments::{Experiment, Work, experiments};
pub use findings::{Cell, Chart, Claim, Findings, Measure, Table, Verdict};

/// Runs the manual's examples.
#[cfg(doctest)]
#[doc = include_str!("../../docs/optimisation.md")]
struct OptimisationManual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/reproduction/gsopt.md")]
struct GsOptManual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/echo.md")]
struct EchoManual;
