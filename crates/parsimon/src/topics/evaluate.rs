//! Scoring a model on documents.

use std::fmt;

use eval::topics::{Coherence, LogPredictive, diversity, split_tokens};
use numerics::sparse::SparseRows;
use serde::Serialize;

use super::error::{Result, unsuitable};
use super::{Model, Size, Source};

/// The share of each document's words that is hidden from inference and then predicted.
pub(super) const HELD_OUT_SHARE: f64 = 0.3;

/// The top words of a topic that coherence and diversity look at.
pub(super) const TOP_WORDS: usize = 10;

/// How well a model fits some documents.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// The log predictive probability of a held-out word, in nats. Higher is better.
    pub lpp: f64,
    /// The same as a plain mean over documents, as GS-OPT's authors compute it.
    pub lpp_per_document: f64,
    /// `exp(−lpp)`. Lower is better.
    pub perplexity: f64,
    /// The number of words that were held out.
    pub held_out_words: f64,
    /// The mean of [`npmi_per_topic`](Self::npmi_per_topic).
    pub npmi: f64,
    /// The coherence of each topic's ten top words in these documents, from −1 to 1.
    pub npmi_per_topic: Vec<f64>,
    /// The number of top words that these documents lack. Each of their pairs scores −1.
    pub missing_top_words: usize,
    /// The share of distinct words among all topics' top ten.
    pub diversity: f64,
    /// The size of the documents.
    #[serde(flatten)]
    pub size: Size,
}

impl Model {
    /// Scores the model on documents that it was not trained on.
    ///
    /// Three words in ten of each document are held out, at random but repeatably, and predicted
    /// from the mixture of the rest. Words that the model lacks are counted and left out.
    ///
    /// # Errors
    /// If the documents cannot be read, do not suit the model, or have too few known words.
    pub fn evaluate(&self, source: &mut Source) -> Result<Evaluation> {
        let top_terms = self.matrix().top_terms(TOP_WORDS);
        let (mut coherence, mut predictive, mut size) =
            (Coherence::new(&top_terms), LogPredictive::default(), Size::default());
        for chunk in self.terms.read(source)? {
            let counts = chunk?.counts;
            size.add(&counts);
            coherence.add(&counts.rows.iter().filter(|row| !row.is_empty()).collect());
            self.predict(&counts.rows, &mut predictive)?;
        }
        if predictive.tokens() == 0.0 {
            return unsuitable(format!(
                "{}: too few of its words are known to the model to score it",
                source.name.display()
            ));
        }
        Ok(Evaluation {
            lpp: predictive.per_token(),
            lpp_per_document: predictive.per_document(),
            perplexity: predictive.perplexity(),
            held_out_words: predictive.tokens(),
            npmi: coherence.npmi(),
            npmi_per_topic: coherence.per_topic(),
            missing_top_words: coherence.missing_terms(),
            diversity: diversity(&top_terms),
            size,
        })
    }

    /// Each topic's NPMI over its `words` top words, among the documents of `source`.
    ///
    /// # Errors
    /// If the documents cannot be read, or do not suit the model.
    pub fn coherence(&self, source: &mut Source, words: usize) -> Result<Vec<f64>> {
        let mut coherence = Coherence::new(&self.matrix().top_terms(words));
        for chunk in self.terms.read(source)? {
            coherence.add(&chunk?.counts.rows.iter().filter(|row| !row.is_empty()).collect());
        }
        Ok(coherence.per_topic())
    }

    /// Holds out part of each of `rows`, and scores it.
    pub(super) fn predict(&self, rows: &SparseRows, predictive: &mut LogPredictive) -> Result<()> {
        let (observed, held_out) = split_tokens(rows, HELD_OUT_SHARE, 0);
        let mixtures = self.topics().infer(&observed)?;
        for (mixture, held_out) in mixtures.chunks(self.topic_count()).zip(held_out.iter()) {
            if !held_out.is_empty() {
                predictive.add(self.matrix(), mixture, held_out);
            }
        }
        Ok(())
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Size { documents, words, unseen_words, .. } = self.size;
        writeln!(
            f,
            "documents   {documents}, with {words:.0} known words and {unseen_words:.0} unseen ones"
        )?;
        writeln!(
            f,
            "LPP         {:.4} nats a word, over {:.0} held-out words; higher is better",
            self.lpp, self.held_out_words
        )?;
        writeln!(f, "perplexity  {:.1}, which is exp(-LPP); lower is better", self.perplexity)?;
        writeln!(f, "NPMI        {:.4}, from -1 to 1; higher is better", self.npmi)?;
        if self.missing_top_words > 0 {
            writeln!(
                f,
                "            {} top words are in none of these documents; their pairs score -1",
                self.missing_top_words
            )?;
        }
        writeln!(f, "diversity   {:.2}\n\ntopic    NPMI", self.diversity)?;
        self.npmi_per_topic
            .iter()
            .enumerate()
            .try_for_each(|(topic, npmi)| writeln!(f, "{topic:5} {npmi:7.3}"))
    }
}
