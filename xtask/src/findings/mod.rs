//! What an experiment returns.

mod chart;
mod claim;
mod measure;
mod table;

pub use chart::Chart;
pub use claim::{Claim, Verdict};
pub use measure::Measure;
pub use table::{Cell, Table};

/// An experiment's results.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// What was measured.
    pub tables: Vec<Table>,
    /// What the work claims, judged by those tables.
    pub claims: Vec<Claim>,
}
