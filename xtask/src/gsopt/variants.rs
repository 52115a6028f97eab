//! What the paper does not vary: the scaling of the two terms, and the mixing weight.

use super::Contender;
use super::corpus::{BatchSize, Corpus, names, settings_note};
use super::probability::{WIDE_GRID, over_grid, some_setting_wins};
use super::trial::{CHECKPOINTS, MEASURES, Outcome, run_trials, with_scores};
use crate::{Chart, Context, Experiment, Findings, Table, Work};

const PRINTED: &str = "Online-GSOPT";
const AUTHORS: &str = "Online-GSOPT-unscaled";
const OPE: &str = "Online-OPE";
const MIXING_WEIGHTS: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];

pub(super) const UNSCALED: Experiment = Experiment {
    name: "unscaled",
    title: "GS-OPT as printed, and in its authors' unscaled form",
    work: Work::GsOpt,
    methods: || [PRINTED, AUTHORS, OPE].map(str::to_owned).to_vec(),
    run: unscaled,
};

pub(super) const MIXING_WEIGHT: Experiment = Experiment {
    name: "mixing-weight",
    title: "GS-OPT: the effect of the mixing weight",
    work: Work::GsOpt,
    methods: || [PRINTED, OPE].map(str::to_owned).to_vec(),
    run: mixing_weight,
};

fn table(experiment: &Experiment, corpora: &[Corpus], setting: &str, note: &str) -> Table {
    with_scores(
        Table::new(experiment.name, experiment.title, names(corpora))
            .keys(&["corpus", "method", setting]),
    )
    .note(format!(
        "{} {note} OPE has no such setting, and is drawn level.",
        settings_note(corpora, BatchSize::Small)
    ))
    .chart(Chart::lines(setting, "method", &MEASURES).per(&["corpus"]))
}

/// Adds each outcome's final scores against its setting, and OPE's at both ends of `grid`.
fn push_finals<'a>(
    table: &mut Table,
    corpus: &Corpus,
    ope: &'a [Outcome],
    tried: impl IntoIterator<Item = &'a [Outcome]>,
    grid: &[f64],
) {
    let level = ope.iter().flat_map(|ope| [(ope, &grid[0]), (ope, &grid[grid.len() - 1])]);
    for (outcome, &setting) in
        level.chain(tried.into_iter().flat_map(|tried| tried.iter().zip(grid)))
    {
        let keys = [corpus.name.as_str().into(), outcome.contender.name.into(), setting.into()];
        table.push(keys.into_iter().chain(outcome.cells().last().into_iter().flatten()));
    }
}

fn unscaled(context: &Context) -> anyhow::Result<Findings> {
    let corpora = Corpus::all(context)?;
    let note =
        "In the unscaled form, p is the probability of the prior, and changes the objective.";
    let (mut table, mut claims) = (table(&UNSCALED, &corpora, "p", note), Vec::new());
    for corpus in &corpora {
        let ope =
            run_trials(context, corpus, [Contender::named(OPE)], BatchSize::Small, CHECKPOINTS)?;
        let printed = run_trials(
            context,
            corpus,
            over_grid(PRINTED, corpus, WIDE_GRID),
            BatchSize::Small,
            CHECKPOINTS,
        )?;
        let authors = run_trials(
            context,
            corpus,
            over_grid(AUTHORS, corpus, WIDE_GRID),
            BatchSize::Small,
            1,
        )?;
        push_finals(&mut table, corpus, &ope, [&printed[..], &authors], &WIDE_GRID);
        claims.extend(some_setting_wins(
            format!("With a suitable p, the unscaled form beats {OPE}"),
            corpus,
            &authors,
            &ope,
        ));
    }
    Ok(Findings { tables: vec![table], claims })
}

fn mixing_weight(context: &Context) -> anyhow::Result<Findings> {
    let corpora = Corpus::all(context)?;
    let (mut table, mut claims) = (table(&MIXING_WEIGHT, &corpora, "ν", "p is 0.5."), Vec::new());
    for corpus in &corpora {
        let ope =
            run_trials(context, corpus, [Contender::named(OPE)], BatchSize::Small, CHECKPOINTS)?;
        let contenders = MIXING_WEIGHTS.map(|weight| Contender::named(PRINTED).mixed(0.5, weight));
        let tried = run_trials(context, corpus, contenders, BatchSize::Small, 1)?;
        push_finals(&mut table, corpus, &ope, [&tried[..]], &MIXING_WEIGHTS);
        claims.extend(some_setting_wins(
            format!("With a suitable ν, {PRINTED} beats {OPE}"),
            corpus,
            &tried,
            &ope,
        ));
    }
    Ok(Findings { tables: vec![table], claims })
}
