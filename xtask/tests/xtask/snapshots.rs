use xtask::{Context, Source, experiments};

/// `EXPERIMENT=name` narrows this to one experiment.
#[test]
fn small_stand_ins_give_the_recorded_tables() {
    let only = std::env::var("EXPERIMENT").unwrap_or_default();
    let context = Context::new(Source::Small, 2);
    let mut differences = Vec::new();
    for experiment in experiments().iter().filter(|experiment| experiment.name.contains(&only)) {
        let findings = (experiment.run)(&context).unwrap();
        assert!(
            findings.tables.iter().any(|table| table.to_svg().is_some()),
            "{}",
            experiment.name
        );
        differences.extend(xtask::snapshots::check(experiment, &findings, &Source::Small).err());
    }
    assert!(differences.is_empty(), "{differences:#?}");
}
