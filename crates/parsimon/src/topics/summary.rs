//! A model at a glance.

use std::fmt;

use serde::Serialize;

use super::evaluate::TOP_WORDS;
use super::{Model, Size};

/// A model's topics and how it was trained. It displays as a table, largest topic first.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// The learner's name.
    pub method: String,
    /// The seed of its random draws.
    pub seed: u64,
    /// False if the last training was stopped early.
    pub finished: bool,
    /// The size of all that it was trained on.
    #[serde(flatten)]
    pub size: Size,
    /// The size of the vocabulary.
    pub terms: usize,
    /// The columns that the text came from, if it came from columns.
    pub text_columns: Vec<String>,
    /// The languages whose stop words are dropped.
    pub languages: Vec<String>,
    /// The topics' mean coherence among the documents of the last training, if it was measured.
    pub npmi: Option<f64>,
    /// The share of distinct words among all topics' top ten.
    pub diversity: f64,
    /// The topics, in the order of their numbers.
    pub topics: Vec<TopicSummary>,
}

/// One topic at a glance.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TopicSummary {
    /// Its number, from 0.
    pub topic: usize,
    /// Its share of the training words.
    pub share: f64,
    /// Its coherence, as in [`Summary::npmi`].
    pub npmi: Option<f64>,
    /// Its likeliest terms, best first.
    pub words: Vec<String>,
    /// Their probabilities.
    pub probabilities: Vec<f32>,
}

impl Model {
    /// Each topic's `count` likeliest terms with their probabilities, best first.
    pub fn top_words(&self, count: usize) -> Vec<Vec<(&str, f32)>> {
        let lists = self.matrix().top_terms(count).into_iter().enumerate();
        let entry =
            |topic: usize, term: usize| (&*self.terms()[term], self.matrix().term(term)[topic]);
        lists
            .map(|(topic, terms)| terms.iter().map(|&term| entry(topic, term as usize)).collect())
            .collect()
    }

    /// The model at a glance, with `words` top words for each topic.
    pub fn summary(&self, words: usize) -> Summary {
        let coherence = self.history.coherence.as_ref();
        let topics = self.top_words(words).into_iter().zip(self.topic_shares()).enumerate();
        let topics = topics.map(|(topic, (top, share))| {
            let (words, probabilities) =
                top.into_iter().map(|(word, p)| (word.to_owned(), p)).unzip();
            TopicSummary {
                topic,
                share,
                npmi: coherence.map(|all| all[topic]),
                words,
                probabilities,
            }
        });
        Summary {
            method: self.settings().method.to_string(),
            seed: self.settings().seed,
            finished: self.is_finished(),
            size: self.history.size,
            terms: self.terms().len(),
            text_columns: self.text_columns().to_vec(),
            languages: self.vocabulary().languages().iter().map(ToString::to_string).collect(),
            npmi: coherence.map(|all| all.iter().sum::<f64>() / all.len() as f64),
            diversity: eval::topics::diversity(&self.matrix().top_terms(TOP_WORDS)),
            topics: topics.collect(),
        }
    }
}

impl Summary {
    /// The topics, largest first.
    pub fn by_size(&self) -> Vec<&TopicSummary> {
        let mut topics: Vec<_> = self.topics.iter().collect();
        topics.sort_by(|a, b| b.share.total_cmp(&a.share));
        topics
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { method, terms, size, topics, .. } = self;
        let state = if self.finished { "" } else { " (unfinished: its training was interrupted)" };
        writeln!(
            f,
            "{} topics of {terms} terms, learned by {method} from {} documents{state}",
            topics.len(),
            size.documents_with_words()
        )?;
        if !self.text_columns.is_empty() {
            writeln!(f, "text from: {}", formats::table::list_columns(&self.text_columns))?;
        }
        if !self.languages.is_empty() {
            writeln!(f, "stop words: {}", self.languages.join(", ").escape_debug())?;
        }
        writeln!(f, "\ntopic   share   NPMI  top words")?;
        for TopicSummary { topic, share, npmi, words, .. } in self.by_size() {
            let npmi = npmi.map_or(String::new(), |npmi| format!("{npmi:.2}"));
            // A term from a file could otherwise drive the terminal.
            let words = words.join(" ").replace(char::is_control, "\u{fffd}");
            writeln!(f, "{topic:5} {:6.2}% {npmi:>6}  {words}", 100.0 * share)?;
        }
        Ok(())
    }
}
