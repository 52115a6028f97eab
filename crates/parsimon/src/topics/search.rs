//! Comparing numbers of topics.

use std::fmt;

use eval::topics::LogPredictive;
use numerics::random::Stream;
use numerics::sparse::{SparseRows, fingerprint};
use plot::{Axis, Figure, Panel, Series};
use serde::Serialize;
use text::Counts;

use super::corpus::{CHUNK_DOCUMENTS, Collector};
use super::error::{Error, Result, unsuitable};
use super::{Corpus, Model, Observer};

/// The share of the documents that is held out, up to about the most that are worth scoring.
const HELD_OUT_SHARE: f64 = 0.1;
const MAX_HELD_OUT: f64 = 5000.0;

/// With fewer words held out, a score is chance.
const MIN_HELD_OUT_WORDS: f64 = 20.0;

/// The longest bar of the table, in characters.
const BAR: usize = 20;

/// The scores of one number of topics.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trial {
    /// The number of topics.
    pub topics: usize,
    /// The log predictive probability of a word of the held-out documents, in nats.
    pub lpp: f64,
    /// `exp(−lpp)`.
    pub perplexity: f64,
    /// The topics' mean coherence among the training documents.
    pub npmi: f64,
    /// The share of distinct words among all topics' top ten.
    pub diversity: f64,
    /// The number of topics that explain next to nothing.
    pub unused_topics: usize,
}

/// Models of one corpus, scored on the same held-out documents. It displays as a table with bars.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Search {
    /// The number of documents that each model was trained on.
    pub training_documents: u64,
    /// The number held out.
    pub held_out_documents: usize,
    /// The scores, in the order of the settings.
    pub trials: Vec<Trial>,
}

impl Search {
    /// Holds a tenth of `corpus` out, then trains and scores a model with each of `settings`.
    ///
    /// # Errors
    /// If the corpus is too small to spare documents or to support a number of topics, a setting is
    /// wrong, or `observer` stops the job.
    pub fn run(
        corpus: &Corpus,
        settings: &[lda::Settings],
        observer: Observer<'_>,
    ) -> Result<Self> {
        let (training, held_out) = split(corpus, settings.first().map_or(0, |first| first.seed))?;
        for settings in settings {
            training.check_supports(settings.topics)?;
            super::train::check(settings, training.terms.names().len())?;
        }
        let trials = settings.iter().map(|settings| {
            let model = Model::train(&training, settings.clone(), observer)?;
            if model.is_finished() { Trial::of(&model, &held_out) } else { Err(Error::Interrupted) }
        });
        let trials = trials.collect::<Result<_>>()?;
        Ok(Self {
            training_documents: training.size.documents,
            held_out_documents: held_out.len(),
            trials,
        })
    }

    /// LPP and NPMI against the number of topics.
    pub fn to_svg(&self) -> String {
        let panel = |title, measure, score: fn(&Trial) -> f64| {
            let counts =
                Axis::named("topics", self.trials.iter().map(|trial| trial.topics.to_string()));
            let points =
                self.trials.iter().enumerate().map(|(at, trial)| (at as f64, score(trial)));
            Panel::lines(title, counts, Axis::linear(measure), vec![Series::line("", points)])
        };
        let panels = vec![
            panel("Prediction of held-out words", "LPP (nats a word)", |trial| trial.lpp),
            panel("Coherence of top words", "NPMI", |trial| trial.npmi),
        ];
        Figure::new("How many topics?", panels).with_caption(self.caption()).to_svg()
    }

    fn caption(&self) -> String {
        format!(
            "Trained on {} documents, with {} held out. Higher is better.",
            self.training_documents, self.held_out_documents
        )
    }

    /// Shortest for the worst of the trials, and longest for the best.
    fn bar(&self, trial: &Trial, score: fn(&Trial) -> f64) -> String {
        let scores = self.trials.iter().map(score);
        let (low, high) =
            (scores.clone().fold(f64::MAX, f64::min), scores.fold(f64::MIN, f64::max));
        let length = if high > low { (score(trial) - low) / (high - low) } else { 1.0 };
        "#".repeat(1 + (length * (BAR - 1) as f64).round() as usize)
    }
}

impl Trial {
    fn of(model: &Model, held_out: &SparseRows) -> Result<Self> {
        let (mut predictive, summary) = (LogPredictive::default(), model.summary(0));
        model.predict(held_out, &mut predictive)?;
        Ok(Self {
            topics: model.topic_count(),
            lpp: predictive.per_token(),
            perplexity: predictive.perplexity(),
            npmi: summary.npmi.unwrap_or_default(),
            diversity: summary.diversity,
            unused_topics: model.unused_topics().len(),
        })
    }
}

/// Holds documents out by their content, so that copies of one fall on the same side.
fn split(corpus: &Corpus, seed: u64) -> Result<(Corpus, SparseRows)> {
    let share = (MAX_HELD_OUT / corpus.size().documents_with_words() as f64).min(HELD_OUT_SHARE);
    let (mut collector, mut held_out) = (Collector::default(), SparseRows::new());
    for batch in corpus.batches(CHUNK_DOCUMENTS) {
        let mut rows = SparseRows::new();
        for row in batch?.iter() {
            // The second key sets these draws apart from those that split a document's words.
            let is_held_out = Stream::keyed(seed, &[fingerprint(row.iter()), 1]).bernoulli(share);
            if is_held_out { held_out.push(row) } else { rows.push(row) }
        }
        collector.add(&Counts::from(rows))?;
    }
    if held_out.entries().total() < MIN_HELD_OUT_WORDS {
        return unsuitable(
            "the documents are too few to hold any out; a search needs some dozens of different ones",
        );
    }
    Ok((collector.finish(corpus.terms.clone(), corpus.name.clone())?, held_out))
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}\n\ntopics      LPP {:BAR$}    NPMI {:BAR$}  diversity  unused",
            self.caption(),
            "",
            ""
        )?;
        for trial @ Trial { topics, lpp, npmi, diversity, unused_topics, .. } in &self.trials {
            let (lpp_bar, npmi_bar) =
                (self.bar(trial, |trial| trial.lpp), self.bar(trial, |trial| trial.npmi));
            writeln!(
                f,
                "{topics:6} {lpp:8.3} {lpp_bar:BAR$} {npmi:7.3} {npmi_bar:BAR$} {diversity:10.2} {unused_topics:7}"
            )?;
        }
        Ok(())
    }
}
