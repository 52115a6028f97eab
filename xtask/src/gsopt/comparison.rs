//! Figure 4: Online-GSOPT against the other online learners, and the time that each takes.

use super::Contender;
use super::corpus::{BatchSize, Corpus, names, settings_note};
use super::probability::{WIDE_GRID, over_grid};
use super::trial::{BEATS, CHECKPOINTS, MEASURES, best, run_trials, with_scores};
use crate::{Chart, Claim, Context, Experiment, Findings, Measure, Table, Work};

const GS_OPT: &str = "Online-GSOPT";
/// The learners that the paper claims to beat. Its code's "Online-CVB" is SCVB0.
const IN_PAPER: [&str; 5] = ["Online-OPE", "Online-VB", "Online-CVB", "SCVB0", "Online-CGS"];

pub(super) const FIGURE_4: Experiment = Experiment {
    name: "figure-4",
    title: "GS-OPT, Figure 4: against other online learners",
    work: Work::GsOpt,
    methods: || {
        [GS_OPT]
            .into_iter()
            .chain(contenders().iter().map(|contender| contender.name))
            .map(str::to_owned)
            .collect()
    },
    run: |context| compare(context, &contenders()),
};

/// The learners that Figure 4 sets beside Online-GSOPT. Register a new one here.
pub fn contenders() -> Vec<Contender> {
    let mut all = IN_PAPER.map(Contender::named).to_vec();
    all.push(Contender::named("Online-CVB0"));
    all
}

/// Figure 4 and its timings, for Online-GSOPT and `contenders`.
///
/// # Errors
/// If a corpus cannot be read.
pub fn compare(context: &Context, contenders: &[Contender]) -> anyhow::Result<Findings> {
    let corpora = Corpus::all(context)?;
    let table = |name, title| Table::new(name, title, names(&corpora)).keys(&["corpus", "method"]);
    let mut scores = with_scores(table(FIGURE_4.name, FIGURE_4.title))
        .chart(Chart::curves("documents", "method", &MEASURES).per(&["corpus"]));
    let mut times = table("figure-4-time", "GS-OPT: the time of one pass")
        .measure("CPU seconds", 2)
        .measure("documents a second", 0)
        .note("One thread, from memory, without the scoring. VB, CVB and CVB0 stop early on a document that has converged.")
        .chart(Chart::bars("method", &["CPU seconds"]).per(&["corpus"]))
        .of_timings();
    let (mut claims, mut chosen) = (Vec::new(), String::new());
    for corpus in &corpora {
        let tried = run_trials(
            context,
            corpus,
            over_grid(GS_OPT, corpus, WIDE_GRID),
            BatchSize::Small,
            CHECKPOINTS,
        )?;
        let others =
            run_trials(context, corpus, contenders.iter().copied(), BatchSize::Small, CHECKPOINTS)?;
        let gs_opt = best(&tried);
        for outcome in gs_opt.into_iter().chain(&others) {
            let keys =
                || [corpus.name.as_str(), outcome.contender.name].map(Into::into).into_iter();
            outcome.cells().for_each(|cells| scores.push(keys().chain(cells)));
            let rates = outcome.seconds().map(|seconds| corpus.train.len() as f64 / seconds);
            times.push(
                keys().chain([Measure::of(outcome.seconds()).into(), Measure::of(rates).into()]),
            );
        }
        let Some(gs_opt) = gs_opt else { continue };
        chosen.extend(
            gs_opt.contender.probability.map(|p| format!(" On {} it is {p}.", corpus.name)),
        );
        claims.extend(others.iter().filter(|other| IN_PAPER.contains(&other.contender.name)).map(
            |other| Claim {
                text: format!("{GS_OPT} beats {}", other.contender.name),
                data: corpus.name.clone(),
                rule: format!(
                    "{BEATS} The test allows for choosing among {} values of p.",
                    tried.len()
                ),
                evidence: gs_opt.lead(other),
                verdict: gs_opt.beats(other, tried.len()),
            },
        ));
    }
    let settings = settings_note(&corpora, BatchSize::Small);
    let scores = scores.note(format!(
        "{settings} As in the paper, {GS_OPT} gets its best p of Figure 3, here by LPP.{chosen}"
    ));
    Ok(Findings { tables: vec![scores, times], claims })
}
