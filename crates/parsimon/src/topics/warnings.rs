//! What a user should know about a result that is no error.

use super::{Model, Size};

/// A topic with less than this share of an even one explains next to nothing.
const UNUSED_SHARE: f64 = 0.02;

/// Fewer words a topic cannot make a list of ten that means anything.
const MIN_WORDS_PER_TOPIC: f64 = 50.0;

impl Model {
    /// The numbers of the topics that explain next to nothing.
    pub fn unused_topics(&self) -> Vec<usize> {
        let (shares, even) = (self.topic_shares(), 1.0 / self.topic_count() as f64);
        (0..shares.len()).filter(|&topic| shares[topic] < UNUSED_SHARE * even).collect()
    }

    /// Doubts about the model, each with what to change.
    pub fn warnings(&self) -> Vec<String> {
        let (topics, unused, words) =
            (self.topic_count(), self.unused_topics().len(), self.history.size.words);
        let documents = self.history.size.documents_with_words();
        let doubt = if !self.is_finished() {
            "this model is unfinished: its training was interrupted; --resume goes on from it"
                .into()
        } else if topics > 1 && words > 0.0 && words < MIN_WORDS_PER_TOPIC * topics as f64 {
            format!(
                "{words:.0} words are too few for {topics} topics to mean much; add documents, or use fewer topics"
            )
        } else if (1..topics as u64).contains(&documents) {
            format!(
                "there are fewer documents ({documents}) than topics; topics are told apart by comparing documents, so split long texts into chapters or paragraphs"
            )
        } else if 10 * unused > topics {
            format!(
                "{unused} of the {topics} topics explain next to nothing; these documents may support only about {}",
                topics - unused
            )
        } else {
            return Vec::new();
        };
        vec![doubt]
    }

    /// Doubts about applying the model to documents of this `size`.
    pub fn warnings_about(&self, size: Size) -> Vec<String> {
        let mut warnings = if self.is_finished() { Vec::new() } else { self.warnings() };
        if size.unseen_words > size.words {
            let share = 100.0 * size.unseen_words / (size.unseen_words + size.words);
            warnings.push(format!("the model does not know {share:.0}% of these documents' words; check their language and text column"));
        }
        if size.empty_documents > 0 {
            warnings.push(format!(
                "no word is known to the model in {} of the {} documents",
                size.empty_documents, size.documents
            ));
        }
        warnings
    }
}
