//! The mixtures of documents under a trained model.

use std::borrow::Cow;

use formats::documents::ITEM_END;
use formats::table::Csv;
use rayon::prelude::*;

use super::error::Result;
use super::terms::Chunk;
use super::{Model, Size, Source};

/// The places to which shares are written.
pub(super) const DECIMALS: u32 = 6;

/// The rows that one thread formats at a time.
const ROWS_PER_TASK: usize = 64;

/// Some consecutive documents and their mixtures.
pub struct Inferred {
    pub(super) chunk: Chunk,
    mixtures: Vec<f32>,
    topics: usize,
}

/// One document and its mixture.
#[derive(Clone, Copy)]
pub struct InferredDocument<'a> {
    all: &'a Inferred,
    at: usize,
}

/// Every document's mixture, in the input's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mixtures {
    /// The number of topics.
    pub topics: usize,
    /// A row of `topics` shares for each document. An empty document has the prior mean.
    pub shares: Vec<f32>,
    /// For each document, the number of its words that are terms of the model.
    pub words: Vec<f64>,
    /// For each document, the number of its words that are neither terms nor stop words.
    pub unseen_words: Vec<f64>,
}

impl Model {
    /// Streams the documents of `source` with their mixtures, on the current rayon pool.
    ///
    /// A mixture depends on the model and the document's words alone.
    ///
    /// # Errors
    /// If the documents do not suit the model. An item is an error if they cannot be read.
    pub fn infer<'a>(
        &'a self,
        source: &'a mut Source,
    ) -> Result<impl Iterator<Item = Result<Inferred>> + 'a> {
        Ok(self.terms.read(source)?.map(|chunk| self.infer_chunk(chunk?)))
    }

    pub(super) fn infer_chunk(&self, chunk: Chunk) -> Result<Inferred> {
        Ok(Inferred {
            mixtures: self.topics().infer(&chunk.counts.rows)?,
            chunk,
            topics: self.topic_count(),
        })
    }

    /// Like [`infer`](Self::infer), with the whole result in memory.
    ///
    /// # Errors
    /// If the documents cannot be read, or do not suit the model.
    pub fn transform(&self, source: &mut Source) -> Result<Mixtures> {
        let mut all = Mixtures { topics: self.topic_count(), ..Mixtures::default() };
        for inferred in self.infer(source)? {
            let inferred = inferred?;
            all.shares.extend(&inferred.mixtures);
            all.words.extend(inferred.iter().map(InferredDocument::words));
            all.unseen_words.extend(inferred.iter().map(InferredDocument::unseen_words));
        }
        Ok(all)
    }

    /// The counts of the documents of `source` in this model's terms, empty ones included.
    ///
    /// # Errors
    /// As for [`transform`](Self::transform).
    pub fn count(&self, source: &mut Source) -> Result<text::Counts> {
        let mut all = text::Counts::default();
        for chunk in self.terms.read(source)? {
            let counts = chunk?.counts;
            all.rows.extend(counts.rows.iter());
            all.unseen.extend(counts.unseen);
        }
        Ok(all)
    }
}

impl Inferred {
    pub(super) fn without_topics(chunk: Chunk) -> Self {
        Self { chunk, mixtures: Vec::new(), topics: 0 }
    }

    /// The documents in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = InferredDocument<'_>> {
        (0..self.chunk.documents.len()).map(|at| InferredDocument { all: self, at })
    }

    /// Adds these documents to `size`.
    pub fn add_to(&self, size: &mut Size) {
        size.add(&self.chunk.counts);
    }

    /// The header that goes with [`to_csv`](Self::to_csv), given the names of the kept columns.
    pub fn csv_header(topics: usize, kept: &[String]) -> Csv {
        let is_ours = |name: &str| {
            ["id", "words", "unseen_words", "empty"].contains(&name)
                || name.strip_prefix("topic_").is_some_and(|n| n.parse::<u32>().is_ok())
        };
        let kept = kept
            .iter()
            .map(|name| if is_ours(name) { format!("input_{name}") } else { name.clone() });
        let counts = ["words", "unseen_words", "empty"].map(String::from);
        let shares = (0..topics).map(|topic| format!("topic_{topic}"));
        let mut csv = Csv::new();
        csv.row(["id".into()].into_iter().chain(kept).chain(counts).chain(shares));
        csv
    }

    /// A row for each document, in pieces, with the first `kept` of its kept values.
    pub fn to_csv(&self, kept: usize) -> Vec<Csv> {
        let documents: Vec<_> = self.iter().collect();
        let write = |documents: &[InferredDocument<'_>]| {
            let mut csv = Csv::new();
            for document in documents {
                csv.text(&listed(&document.id()));
                document.kept().take(kept).for_each(|value| _ = csv.text(&listed(value)));
                csv.number(document.words())
                    .number(document.unseen_words())
                    .number(u8::from(document.is_empty()));
                write_shares(&mut csv, document.mixture().iter().map(|&share| share.into()));
                csv.end_row();
            }
            csv
        };
        documents.par_chunks(ROWS_PER_TASK).map(write).collect()
    }
}

/// A JSON array's items, between bars.
fn listed(value: &str) -> Cow<'_, str> {
    value.strip_suffix(ITEM_END).map_or(value.into(), |items| items.replace(ITEM_END, "|").into())
}

/// Writes shares so that the rounded figures add up to exactly 1, by rounding their running sum.
pub(super) fn write_shares(csv: &mut Csv, shares: impl Iterator<Item = f64> + Clone) {
    const UNITS: f64 = 10_u64.pow(DECIMALS) as f64;
    let scale = UNITS / shares.clone().sum::<f64>();
    let (mut sum, mut written) = (0.5, 0);
    for share in shares {
        sum += share * scale;
        csv.fixed(f64::from(sum as u32 - written) * (1.0 / UNITS), DECIMALS);
        written = sum as u32;
    }
}

impl<'a> InferredDocument<'a> {
    /// Its id in the input, or else its place there, from 1.
    pub fn id(self) -> Cow<'a, str> {
        self.all.chunk.documents.id(self.at)
    }

    /// Its text; empty if it came as counts.
    pub fn text(self) -> &'a str {
        self.all.chunk.documents.text(self.at)
    }

    /// Its values in the kept columns.
    pub fn kept(self) -> impl Iterator<Item = &'a str> {
        self.all.chunk.documents.kept(self.at)
    }

    pub(super) fn line(self) -> u64 {
        self.all.chunk.documents.line(self.at)
    }

    /// The number of its words that are terms of the model.
    pub fn words(self) -> f64 {
        // Adding zero turns the empty sum, which is −0, into 0.
        self.all.chunk.counts.rows.row(self.at).total() + 0.0
    }

    /// The number of its words that are neither terms nor stop words.
    pub fn unseen_words(self) -> f64 {
        self.all.chunk.counts.unseen[self.at].into()
    }

    /// Whether it has no known word, so that its mixture is just the prior mean.
    pub fn is_empty(self) -> bool {
        self.all.chunk.counts.rows.row(self.at).is_empty()
    }

    /// Each topic's share of it. They add up to 1.
    pub fn mixture(self) -> &'a [f32] {
        &self.all.mixtures[self.at * self.all.topics..][..self.all.topics]
    }
}
