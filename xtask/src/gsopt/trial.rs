//! One pass of one learner, scored along the way.

use lda::{
    Coherence, Corpus as _, FoldIn, Learner, Predictor, Settings, Shuffled, SparseRows, Topics,
};
use serde::{Deserialize, Serialize};

use super::Contender;
use super::corpus::{BatchSize, Corpus};
use crate::{Cell, Context, Measure, Table, Verdict, timed};

const TOP_WORDS: usize = 10;
/// The points on a learning curve.
pub(super) const CHECKPOINTS: usize = 5;
pub(super) const MEASURES: [&str; 2] = ["LPP", "NPMI"];

/// What to run, on every seed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trial {
    pub(super) contender: Contender,
    pub(super) batch_size: BatchSize,
    pub(super) checkpoints: usize,
}

#[derive(Serialize, Deserialize)]
struct Run {
    /// Documents seen, then LPP, NPMI and LPP per token.
    scores: Vec<(usize, [f64; 3])>,
    seconds: f64,
}

/// A trial's results over the seeds.
pub(super) struct Outcome {
    pub(super) contender: Contender,
    runs: Vec<Run>,
}

impl Trial {
    /// Learns from one pass in the order of `seed`. `checkpoint` is told the documents seen.
    pub(super) fn learn(
        &self,
        corpus: &Corpus,
        seed: u64,
        mut checkpoint: impl FnMut(usize, &Topics) -> anyhow::Result<()>,
    ) -> anyhow::Result<(Learner, f64)> {
        let size = corpus.batch_size(self.batch_size);
        let settings = Settings { seed, ..self.contender.settings(corpus.topics) };
        let mut learner = Learner::new(settings, corpus.terms)?;
        let mut census = lda::Census::new(corpus.terms);
        census.add(&corpus.train)?;
        learner.begin(census)?;
        let (mut order, mut batch) = (Shuffled::new(&corpus.train), SparseRows::new());
        order.start_pass(Some(seed))?;
        let (batches, mut seconds) = (corpus.train.len().div_ceil(size), 0.0);
        for done in 0..batches {
            order.next_batch(size, &mut batch)?;
            let (result, time) = timed(|| self.contender.step(&mut learner, &batch));
            result?;
            seconds += time;
            if (done + 1) * self.checkpoints / batches > done * self.checkpoints / batches {
                checkpoint(learner.documents_seen() as usize, learner.topics())?;
            }
        }
        Ok((learner, seconds))
    }

    fn run(&self, corpus: &Corpus, seed: u64) -> anyhow::Result<Run> {
        let mut scores = Vec::new();
        let (_, seconds) = self.learn(corpus, seed, |seen, topics| {
            let mut predictor = Predictor::new(topics, FoldIn::Authors);
            predictor.add(&corpus.observed, &corpus.held_out)?;
            let mut coherence = Coherence::new(&predictor.matrix().top_terms(TOP_WORDS));
            coherence.add(&corpus.train);
            scores.push((
                seen,
                [predictor.score().per_document(), coherence.npmi(), predictor.score().per_token()],
            ));
            Ok(())
        })?;
        Ok(Run { scores, seconds })
    }
}

/// Runs each of `contenders` on every seed.
pub(super) fn run_trials(
    context: &Context,
    corpus: &Corpus,
    contenders: impl IntoIterator<Item = Contender>,
    batch_size: BatchSize,
    checkpoints: usize,
) -> anyhow::Result<Vec<Outcome>> {
    let wanted: Vec<Contender> =
        contenders.into_iter().filter(|contender| context.wants(contender.name)).collect();
    let trials = wanted.iter().map(|&contender| Trial { contender, batch_size, checkpoints });
    let jobs: Vec<_> =
        trials.flat_map(|trial| context.seeds().map(move |seed| (trial, seed))).collect();
    let mut runs =
        context.run_all(&corpus.name, &jobs, |(trial, seed)| trial.run(corpus, *seed))?.into_iter();
    let outcome = |contender| Outcome {
        contender,
        runs: runs.by_ref().take(context.seeds().count()).collect(),
    };
    Ok(wanted.into_iter().map(outcome).collect())
}

/// Adds the columns that [`Outcome::cells`] fills.
pub(super) fn with_scores(table: Table) -> Table {
    table.keys(&["documents"]).measure("LPP", 4).measure("NPMI", 4).measure("LPP per token", 4)
}

impl Outcome {
    fn score(&self, checkpoint: usize, measure: usize) -> Measure {
        Measure::of(self.runs.iter().map(|run| run.scores[checkpoint].1[measure]))
    }

    /// The final value of one of [`MEASURES`].
    pub(super) fn last(&self, measure: usize) -> Measure {
        self.score(self.runs[0].scores.len() - 1, measure)
    }

    pub(super) fn seconds(&self) -> impl Iterator<Item = f64> {
        self.runs.iter().map(|run| run.seconds)
    }

    /// For each checkpoint, the documents seen and the scores.
    pub(super) fn cells(&self) -> impl Iterator<Item = [Cell; 4]> {
        self.runs[0].scores.iter().enumerate().map(|(checkpoint, &(seen, _))| {
            let score = |measure| self.score(checkpoint, measure).into();
            [seen.into(), score(0), score(1), score(2)]
        })
    }

    /// Whether it ends above `other` on both measures, as the best of `comparisons`.
    pub(super) fn beats(&self, other: &Self, comparisons: usize) -> Verdict {
        Verdict::all((0..MEASURES.len()).map(|measure| {
            Verdict::exceeds_among(self.last(measure), other.last(measure), comparisons)
        }))
    }

    /// Its lead over `other` on each measure.
    pub(super) fn lead(&self, other: &Self) -> String {
        let lead = |measure: usize| {
            format!(
                "{} {:+.4}",
                MEASURES[measure],
                self.last(measure).mean - other.last(measure).mean
            )
        };
        format!("{}, {}", lead(0), lead(1))
    }
}

/// The one with the best final LPP.
pub(super) fn best<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Option<&'a Outcome> {
    outcomes.into_iter().max_by(|a, b| a.last(0).mean.total_cmp(&b.last(0).mean))
}

/// The rule of [`Outcome::beats`].
pub(super) const BEATS: &str = "Holds if the final LPP and NPMI are both higher, and does not hold if either is lower, by Welch's test at 95%.";
