//! Theorem 1: whether a document's gap falls as `1/t`.

use lda::inference::VertexPicking;
use lda::{Schedule, SparseRow, SparseRows, TopicMatrix};
use numerics::math::ln;
use opt_core::picked_gap;

use super::Contender;
use super::corpus::{BatchSize, Corpus, names};
use super::trial::Trial;
use crate::{Chart, Claim, Context, Experiment, Findings, Measure, Table, Verdict, Work};

const METHODS: [&str; 3] = ["GS-OPT", "OPE", "Noise-free"];
const GAPS: [&str; 2] = ["Frank-Wolfe gap", "gap over the picked topics"];
const ITERATIONS: [usize; 7] = [20, 50, 100, 200, 500, 1000, 2000];
/// The rate is measured from this entry of `ITERATIONS` to the last.
const RATE_FROM: usize = 2;
/// `1/t` is a slope of −1 on logarithmic axes; this much is near enough.
const NEAR_ENOUGH: f64 = -0.9;
const DOCUMENTS: usize = 200;

pub(super) const GAP: Experiment = Experiment {
    name: "gap",
    title: "GS-OPT, Theorem 1: the gap against iterations",
    work: Work::GsOpt,
    methods: || METHODS.map(str::to_owned).to_vec(),
    run,
};

/// Both gaps of one document at `mixture`, after `iterations`.
fn gaps(
    matrix: &TopicMatrix,
    prior: &[f64],
    document: SparseRow<'_>,
    mixture: &[f32],
    iterations: usize,
) -> [f64; 2] {
    let mixture: Vec<f64> = mixture.iter().map(|&share| f64::from(share)).collect();
    let mut slopes: Vec<f64> =
        prior.iter().zip(&mixture).map(|(prior, share)| (1.0 - prior) / share).collect();
    for (term, count) in document.iter() {
        let row = matrix.term(term as usize).iter().map(|&probability| f64::from(probability));
        let ratio = f64::from(count)
            / row
                .clone()
                .zip(&mixture)
                .map(|(probability, share)| probability * share)
                .sum::<f64>();
        slopes.iter_mut().zip(row).for_each(|(slope, probability)| *slope -= ratio * probability);
    }
    let vertices = mixture.into_iter().zip(slopes);
    // The whole start weighs as much as one pick, so only a picked topic comes near 1/T.
    [
        picked_gap(vertices.clone()),
        picked_gap(vertices.filter(|(share, _)| share * iterations as f64 > 0.99)),
    ]
}

/// For each method and number of iterations, the mean of each gap over the documents.
fn measure(corpus: &Corpus, seed: u64) -> anyhow::Result<Vec<Vec<[f64; 2]>>> {
    let trial = Trial {
        contender: Contender::named("Online-OPE"),
        batch_size: BatchSize::Small,
        checkpoints: 0,
    };
    let (learner, _) = trial.learn(corpus, seed, |_, _| Ok(()))?;
    let (topics, matrix) = (learner.topics(), learner.topics().to_matrix());
    let is_known = |document: &SparseRow<'_>| {
        !document.is_empty() && document.indices.iter().all(|&term| (term as usize) < corpus.terms)
    };
    let documents: SparseRows = corpus.observed.iter().filter(is_known).take(DOCUMENTS).collect();
    let at = |schedule, iterations| {
        let mixtures =
            topics.infer_with(&VertexPicking::new(schedule, iterations), &documents, seed)?;
        let each = documents.iter().zip(mixtures.chunks(corpus.topics));
        let each: Vec<_> = each
            .map(|(document, mixture)| gaps(&matrix, topics.prior(), document, mixture, iterations))
            .collect();
        Ok([0, 1].map(|gap| Measure::of(each.iter().map(|gaps| gaps[gap])).mean))
    };
    let schedules =
        [Schedule::gs_opt(0.5, corpus.mixing_weight)?, Schedule::Ope, Schedule::NoiseFree];
    schedules
        .into_iter()
        .map(|schedule| ITERATIONS.into_iter().map(|iterations| at(schedule, iterations)).collect())
        .collect()
}

fn run(context: &Context) -> anyhow::Result<Findings> {
    let corpora = Corpus::all(context)?;
    let mut table = Table::new(GAP.name, GAP.title, names(&corpora))
        .keys(&["corpus", "method", "iterations"])
        .scientific(GAPS[0], 3)
        .scientific(GAPS[1], 3)
        .note(format!("The mean over at most {DOCUMENTS} test documents, under topics from one pass of Online-OPE. GS-OPT has p = 0.5. \"Noise-free\" takes the same steps with the true gradient."))
        .chart(Chart::curves("iterations", "method", &GAPS).per(&["corpus"]).logarithmic(&["iterations", GAPS[0], GAPS[1]]));
    let mut claims = Vec::new();
    for corpus in &corpora {
        let seeds: Vec<u64> = context.seeds().collect();
        let runs = context
            .run_all(&format!("gaps on {}", corpus.name), &seeds, |&seed| measure(corpus, seed))?;
        for (method, name) in
            METHODS.into_iter().enumerate().filter(|(_, name)| context.wants(name))
        {
            for (point, iterations) in ITERATIONS.into_iter().enumerate() {
                let gap =
                    |gap: usize| Measure::of(runs.iter().map(|run| run[method][point][gap])).into();
                table.push([
                    corpus.name.as_str().into(),
                    name.into(),
                    iterations.into(),
                    gap(0),
                    gap(1),
                ]);
            }
        }
        let (first, last) = (RATE_FROM, ITERATIONS.len() - 1);
        for (gap, name) in GAPS.into_iter().enumerate().filter(|_| context.wants(METHODS[0])) {
            let span = ln(ITERATIONS[last] as f64 / ITERATIONS[first] as f64);
            let slope = Measure::of(
                runs.iter().map(|run| ln(run[0][last][gap] / run[0][first][gap]) / span),
            );
            claims.push(Claim {
                text: format!("GS-OPT's {name} falls as 1/t"),
                data: corpus.name.clone(),
                rule: format!("Holds if the slope on logarithmic axes, from {} to {} iterations, is below {NEAR_ENOUGH} at 95%, and does not hold if it is above.", ITERATIONS[first], ITERATIONS[last]),
                evidence: format!("Slope {:.2} ± {:.2}", slope.mean, slope.deviation),
                verdict: Verdict::exceeds(Measure::exactly(NEAR_ENOUGH), slope),
            });
        }
    }
    Ok(Findings { tables: vec![table], claims })
}
