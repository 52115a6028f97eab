//! Figures 2 and 3: GS-OPT against OPE, over the Bernoulli probability `p`.

use super::Contender;
use super::corpus::{BatchSize, Corpus, names, settings_note};
use super::trial::{BEATS, CHECKPOINTS, MEASURES, Outcome, best, run_trials, with_scores};
use crate::{Chart, Claim, Context, Experiment, Findings, Table, Verdict, Work};

const NARROW_GRID: [f64; 9] = [0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7];
pub(super) const WIDE_GRID: [f64; 9] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
/// An update, its learner over GS-OPT, and its learner over OPE.
const PAIRS: [[&str; 3]; 2] =
    [["ML", "ML-GSOPT", "ML-OPE"], ["Online", "Online-GSOPT", "Online-OPE"]];

pub(super) const FIGURE_2: Experiment = Experiment {
    name: "figure-2",
    title: "GS-OPT, Figure 2: the Bernoulli probability, with large batches",
    work: Work::GsOpt,
    methods,
    run: |context| sweep(context, &Corpus::all(context)?, &FIGURE_2, NARROW_GRID, BatchSize::Large),
};

pub(super) const FIGURE_3: Experiment = Experiment {
    name: "figure-3",
    title: "GS-OPT, Figure 3: the Bernoulli probability, with small batches",
    work: Work::GsOpt,
    methods,
    run: |context| {
        let corpora = Corpus::all(context)?;
        let mut findings = sweep(context, &corpora, &FIGURE_3, WIDE_GRID, BatchSize::Small)?;
        for corpus in &corpora {
            findings.claims.extend(batch_size_claims(context, corpus)?);
        }
        Ok(findings)
    },
};

fn methods() -> Vec<String> {
    PAIRS.iter().flat_map(|pair| &pair[1..]).map(|&name| name.to_owned()).collect()
}

/// The learner `name` at each `p` of `grid`, with the corpus's `ν`.
pub(super) fn over_grid(name: &'static str, corpus: &Corpus, grid: [f64; 9]) -> [Contender; 9] {
    grid.map(|probability| Contender::named(name).mixed(probability, corpus.mixing_weight))
}

/// Whether some setting of a learner beats OPE.
pub(super) fn some_setting_wins(
    text: String,
    corpus: &Corpus,
    tried: &[Outcome],
    ope: &[Outcome],
) -> Option<Claim> {
    let (ope, best) = (ope.first()?, best(tried)?);
    let Contender { probability, mixing_weight, .. } = best.contender;
    Some(Claim {
        text,
        data: corpus.name.clone(),
        rule: format!(
            "Holds if one of the {} settings is higher on both final LPP and NPMI, and does not hold if each is lower on one, by Welch's test at 95% with Bonferroni's correction.",
            tried.len()
        ),
        evidence: format!(
            "Best LPP at p = {}, ν = {}: {}",
            probability?,
            mixing_weight?,
            best.lead(ope)
        ),
        verdict: Verdict::any(tried.iter().map(|outcome| outcome.beats(ope, tried.len()))),
    })
}

fn sweep(
    context: &Context,
    corpora: &[Corpus],
    experiment: &Experiment,
    grid: [f64; 9],
    size: BatchSize,
) -> anyhow::Result<Findings> {
    let table = Table::new(experiment.name, experiment.title, names(corpora)).keys(&[
        "corpus",
        "update",
        "inference",
    ]);
    let mut table = with_scores(table)
        .note(format!(
            "{} ν is 0.1 on medical abstracts and otherwise 0.3.",
            settings_note(corpora, size)
        ))
        .chart(Chart::curves("documents", "inference", &MEASURES).per(&["corpus", "update"]));
    let mut claims = Vec::new();
    for (corpus, [update, gs_opt, ope]) in
        corpora.iter().flat_map(|corpus| PAIRS.map(|pair| (corpus, pair)))
    {
        let baseline = run_trials(context, corpus, [Contender::named(ope)], size, CHECKPOINTS)?;
        let tried =
            run_trials(context, corpus, over_grid(gs_opt, corpus, grid), size, CHECKPOINTS)?;
        for outcome in baseline.iter().chain(&tried) {
            let inference = outcome
                .contender
                .probability
                .map_or("OPE".to_owned(), |p| format!("GS-OPT, p = {p}"));
            for cells in outcome.cells() {
                table.push(
                    [corpus.name.as_str(), update, &inference]
                        .map(Into::into)
                        .into_iter()
                        .chain(cells),
                );
            }
        }
        let batches = if matches!(size, BatchSize::Large) { "large" } else { "small" };
        claims.extend(some_setting_wins(
            format!("With {batches} batches and a suitable p, {gs_opt} beats {ope}"),
            corpus,
            &tried,
            &baseline,
        ));
    }
    Ok(Findings { tables: vec![table], claims })
}

fn batch_size_claims(context: &Context, corpus: &Corpus) -> anyhow::Result<Vec<Claim>> {
    let contenders =
        PAIRS.map(|[_, gs_opt, _]| Contender::named(gs_opt).mixed(0.5, corpus.mixing_weight));
    let small = run_trials(context, corpus, contenders, BatchSize::Small, CHECKPOINTS)?;
    let large = run_trials(context, corpus, contenders, BatchSize::Large, CHECKPOINTS)?;
    let claim = |(small, large): (&Outcome, &Outcome)| Claim {
        text: format!(
            "{} does better with small batches than with large ones",
            small.contender.name
        ),
        data: corpus.name.clone(),
        rule: BEATS.to_owned(),
        evidence: format!("At p = 0.5: {}", small.lead(large)),
        verdict: small.beats(large, 1),
    };
    Ok(small.iter().zip(&large).map(claim).collect())
}
