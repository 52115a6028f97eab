//! Learning topics, at once or bit by bit.

use eval::topics::Coherence;
use formats::memory;
use formats::spill::{Order, Pass, Store};
use lda::{Learner, Settings, Status};
use numerics::sparse::SparseRows;

use super::curve::Curve;
use super::error::{Error, Result, unsuitable};
use super::evaluate::TOP_WORDS;
use super::model::History;
use super::{Corpus, Detail, Model, Observer, Progress, Size, Source, unobserved};

/// The documents taken at a time where the number makes no difference to the result.
const BATCH_DOCUMENTS: usize = 4096;

/// The documents of a stream that are held at once: a whole number of the paper's batches.
const STREAM_DOCUMENTS: usize = 20_000;

/// Refuses wrong settings, and a model that would not fit in memory.
pub(super) fn check(settings: &Settings, terms: usize) -> Result<()> {
    settings.check()?;
    let bytes = settings.bytes_needed(terms);
    if memory::can_have(bytes) {
        Ok(())
    } else {
        Err(Error::TooLarge { topics: settings.topics, terms, bytes })
    }
}

impl Model {
    /// A model of the terms of `corpus` that has learned nothing yet.
    ///
    /// # Errors
    /// If a setting is wrong, the corpus has no words, or the model would not fit in memory.
    pub fn untrained(corpus: &Corpus, settings: Settings) -> Result<Self> {
        if corpus.terms.names().is_empty() {
            return no_words(corpus);
        }
        check(&settings, corpus.terms.names().len())?;
        let learner = Learner::new(settings, corpus.terms.names().len())?;
        Ok(Self::of_parts(corpus.terms.clone(), History::default(), learner))
    }

    /// Learns topics from `corpus`. If `observer` stops it, the model is usable but
    /// [unfinished](Self::is_finished).
    ///
    /// # Errors
    /// As for [`untrained`](Self::untrained), or if a temporary file cannot be read.
    pub fn train(corpus: &Corpus, settings: Settings, observer: Observer<'_>) -> Result<Self> {
        let mut model = Self::untrained(corpus, settings)?;
        model.resume(corpus, observer).map(|()| model)
    }

    /// Goes on learning, from a corpus [extending](Corpus::extending) this model. The topics keep
    /// their numbers. On the documents of an unfinished training, it completes that training.
    ///
    /// # Errors
    /// As for [`train`](Self::train), or if the corpus was read for another model.
    pub fn resume(&mut self, corpus: &Corpus, observer: Observer<'_>) -> Result<()> {
        if corpus.size.documents_with_words() == 0 {
            return no_words(corpus);
        }
        self.adopt_terms(corpus)?;
        let (topics, seen_before) = (self.topic_count(), self.learner().documents_seen());
        let (mut curve, mut continues) = (Curve::new(corpus)?, false);
        let mut rows = Passes { store: &corpus.rows, pass: corpus.rows.pass(Order::Original) };
        let status = self.learner_mut().train(
            &mut rows,
            |lda::Progress { seen, planned, learner, .. }| {
                let done = seen as f64 / planned as f64;
                continues = seen > learner.documents_seen() - seen_before;
                curve.record(learner, done);
                observer(Progress::Learning { topics, done })
            },
        )?;
        if !continues {
            self.history.size.include(corpus.size);
            self.history.curve.clear();
        }
        self.history.curve.extend(curve.points);
        self.history.was_interrupted = status == Status::Stopped;
        if self.is_finished() {
            let mut coherence = Coherence::new(&self.matrix().top_terms(TOP_WORDS));
            corpus
                .batches(BATCH_DOCUMENTS)
                .try_for_each(|rows| rows.map(|rows| coherence.add(&rows)))?;
            self.history.coherence = Some(coherence.per_topic());
        }
        Ok(())
    }

    /// Learns once, in their order, from the documents of a corpus that made or
    /// [extends](Corpus::extending) this model.
    ///
    /// # Errors
    /// If the corpus was read for another model, or the grown model would not fit in memory.
    pub fn learn(&mut self, corpus: &Corpus) -> Result<()> {
        self.learn_observed(corpus, &mut unobserved)
    }

    /// Like [`learn`](Self::learn), with an observer. If that stops it, what was learned stays.
    ///
    /// # Errors
    /// As for [`learn`](Self::learn).
    pub fn learn_observed(&mut self, corpus: &Corpus, observer: Observer<'_>) -> Result<()> {
        self.adopt_terms(corpus)?;
        self.history.size.include(corpus.size);
        let at_a_time = self.settings().batch_size.unwrap_or(STREAM_DOCUMENTS);
        let (topics, documents) = (self.topic_count(), corpus.size.documents_with_words() as f64);
        for (number, rows) in (1..).zip(corpus.batches(at_a_time)) {
            self.learner_mut().learn(&rows?)?;
            let done = ((number * at_a_time) as f64 / documents).min(1.0);
            if observer(Progress::Learning { topics, done }).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Plans passes over documents that were counted elsewhere, for the caller to carry out.
    ///
    /// # Errors
    /// As for [`Learner::begin`].
    pub fn begin(&mut self, census: lda::Census) -> Result<&lda::Plan> {
        let (documents, words) = (census.documents(), census.tokens());
        self.history.size.include(Size { documents, words, ..Size::default() });
        Ok(self.learner_mut().begin(census)?)
    }

    /// Admits the frequent new words of `source`, and [`learn`](Self::learn)s from it.
    ///
    /// # Errors
    /// As for [`Corpus::extending`] and [`learn`](Self::learn).
    pub fn partial_fit(&mut self, source: &mut Source) -> Result<()> {
        self.learn(&Corpus::extending(self, source, Detail::Counts, &mut unobserved)?)
    }

    fn adopt_terms(&mut self, corpus: &Corpus) -> Result<()> {
        let terms = corpus.terms.names();
        if !terms.starts_with(self.terms()) {
            return unsuitable(
                "this corpus has other terms than the model; read it as one that extends the model",
            );
        }
        if terms.len() > self.terms().len() {
            check(self.settings(), terms.len())?;
            self.learner_mut().grow(terms.len());
        }
        self.terms = corpus.terms.clone();
        Ok(())
    }
}

fn no_words<T>(corpus: &Corpus) -> Result<T> {
    unsuitable(format!("{}: the documents hold no words to learn from", corpus.name.display()))
}

/// A corpus as the learner goes through it.
struct Passes<'a> {
    store: &'a Store,
    pass: Pass,
}

impl lda::Corpus for Passes<'_> {
    type Error = Error;

    fn start_pass(&mut self, seed: Option<u64>) -> Result<()> {
        self.pass = self.store.pass(seed.map_or(Order::Original, |seed| Order::Shuffled { seed }));
        Ok(())
    }

    fn next_batch(&mut self, size: usize, rows: &mut SparseRows) -> Result<bool> {
        Ok(self.pass.next_rows(size, rows)?)
    }
}
