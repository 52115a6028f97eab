//! A model's arrays, for other tools.

use formats::Output;
use formats::table::Csv;
use serde::Serialize;

use super::error::Result;
use super::{Model, Source};

/// The arguments of `pyLDAvis.prepare`, under its own names.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LdaVisInputs {
    /// For each topic, every term's probability.
    pub topic_term_dists: Vec<Vec<f32>>,
    /// For each document that is not empty, every topic's share.
    pub doc_topic_dists: Vec<Vec<f32>>,
    /// The number of known words in each of those documents.
    pub doc_lengths: Vec<f64>,
    /// The terms.
    pub vocab: Vec<String>,
    /// How often each term occurs in the documents.
    pub term_frequency: Vec<f64>,
    /// False, so that the viewer keeps the topics' order.
    pub sort_topics: bool,
    /// Zero, so that it keeps their numbers.
    pub start_index: usize,
}

impl LdaVisInputs {
    /// Writes one JSON object, for `pyLDAvis.prepare(**json.load(file))`.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_json(&self, output: &mut Output) -> Result<()> {
        let written = serde_json::to_writer(&mut *output, self);
        written.map_err(|failure| formats::Error::io(output.name(), failure.into()))?;
        Ok(output.put("\n")?)
    }
}

impl Model {
    /// Writes the terms, one a line.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_terms(&self, output: &mut Output) -> Result<()> {
        Ok(self
            .terms()
            .iter()
            .try_for_each(|term| output.put(term.replace(['\n', '\r'], " ") + "\n"))?)
    }

    /// The probabilities of the terms, topic after topic: a `topics × terms` array in C order.
    pub fn topic_word(&self) -> Vec<f32> {
        self.matrix().to_topic_major()
    }

    /// As [`topic_word`](Self::topic_word) before normalising: smoothed counts of each term.
    pub fn topic_word_weights(&self) -> Vec<f32> {
        let mut weights = self.topic_word();
        for (topic, total) in weights.chunks_mut(self.terms().len()).zip(self.topics().totals()) {
            topic.iter_mut().for_each(|weight| *weight *= total as f32);
        }
        weights
    }

    /// Writes [`topic_word`](Self::topic_word) as a NumPy array.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_npy(&self, output: &mut Output) -> Result<()> {
        Ok(formats::npy::write_matrix(
            output,
            (self.topic_count(), self.terms().len()),
            self.topic_word(),
        )?)
    }

    /// Writes the probabilities as CSV, with a row for each term: spreadsheets have too few
    /// columns for a vocabulary.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_csv(&self, output: &mut Output) -> Result<()> {
        let mut csv = Csv::new();
        csv.text("term").row((0..self.topic_count()).map(|topic| format!("topic_{topic}")));
        for (term, name) in self.terms().iter().enumerate() {
            csv.text(name);
            self.matrix().term(term).iter().for_each(|p| _ = csv.number(format_args!("{p:e}")));
            output.put(csv.end_row())?;
            csv.clear();
        }
        Ok(())
    }

    /// What pyLDAvis needs to show this model over the documents of `source`.
    ///
    /// # Errors
    /// If the documents cannot be read, or do not suit the model.
    pub fn ldavis_inputs(&self, source: &mut Source) -> Result<LdaVisInputs> {
        let (mut doc_topic_dists, mut doc_lengths) = (Vec::new(), Vec::new());
        let mut term_frequency = vec![0.0; self.terms().len()];
        for inferred in self.infer(source)? {
            let inferred = inferred?;
            for document in inferred.iter().filter(|document| !document.is_empty()) {
                doc_topic_dists.push(document.mixture().to_vec());
                doc_lengths.push(document.words());
            }
            for (term, count) in inferred.chunk.counts.rows.entries().iter() {
                term_frequency[term as usize] += f64::from(count);
            }
        }
        Ok(LdaVisInputs {
            topic_term_dists: self.topic_word().chunks(self.terms().len()).map(Vec::from).collect(),
            doc_topic_dists,
            doc_lengths,
            vocab: self.terms().to_vec(),
            term_frequency,
            sort_topics: false,
            start_index: 0,
        })
    }
}
