//! Every reported table as an insta snapshot.

use std::panic::catch_unwind;

use anyhow::ensure;

use crate::{Claim, Experiment, Findings, Source, workspace};

/// Compares an experiment's tables and claims, timings aside, with those recorded for `source`.
///
/// insta prints each difference. With `INSTA_UPDATE=always` it records the new tables instead.
///
/// # Errors
/// If any differ.
pub fn check(experiment: &Experiment, findings: &Findings, source: &Source) -> anyhow::Result<()> {
    let folder = match source {
        Source::Small => "small",
        Source::StandIn => "stand-in",
        Source::Real(_) => "real",
    };
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(workspace::root().join("xtask/snapshots").join(folder));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _scope = settings.bind_to_scope();

    let claims = Claim::table(&format!("{}-claims", experiment.name), &findings.claims);
    let tables = findings.tables.iter().chain((!findings.claims.is_empty()).then_some(&claims));
    let mut changed = Vec::new();
    for table in tables.filter(|table| !table.holds_timings) {
        let (name, text) = (table.name.as_str(), format!("{}\n{}", table.data, table.to_csv()));
        if catch_unwind(|| insta::assert_snapshot!(name, text.trim())).is_err() {
            changed.push(name);
        }
    }
    ensure!(changed.is_empty(), "these tables differ from their snapshots: {}", changed.join(", "));
    Ok(())
}
