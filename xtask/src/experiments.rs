//! The list of experiments.

use crate::{Context, Findings};

/// The work that an experiment belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// The GS-OPT paper.
    GsOpt,
    /// The PDA slides.
    Pda,
}

impl Work {
    /// Its name for `--only`.
    pub fn name(self) -> &'static str {
        match self {
            Self::GsOpt => "gsopt",
            Self::Pda => "pda",
        }
    }
}

/// One figure of a work, or a question that the work leaves open.
#[derive(Clone, Copy, Debug)]
pub struct Experiment {
    /// Its name for `--only`, and for its Markdown page.
    pub name: &'static str,
    /// The heading of its section.
    pub title: &'static str,
    /// The work that it belongs to.
    pub work: Work,
    /// The names of the methods that it compares, for `--methods`.
    pub methods: fn() -> Vec<String>,
    /// Runs it.
    pub run: fn(&Context) -> anyhow::Result<Findings>,
}

/// Every experiment, in the order of the report.
pub fn experiments() -> Vec<Experiment> {
    let mut all = Vec::new();
    // The GS-OPT paper.
    all.extend(crate::gsopt::EXPERIMENTS);

    // GS-OPT beyond its paper.
    all.push(crate::nonconvex::EXPERIMENT);

    // The PDA slides.
    all.extend(crate::pda::EXPERIMENTS);
    all.push(crate::echo::EXPERIMENT);

    all.sort_by_key(|experiment: &Experiment| experiment.work.name());
    all
}
