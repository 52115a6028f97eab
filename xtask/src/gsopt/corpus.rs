//! The corpora that the experiments run on.

use std::path::Path;

use anyhow::ensure;
use eval::topics::split_tokens;
use formats::corpus::{Corpus as Reader, read_vocabulary};
use lda::{Planted, Shape, SparseRows};

use crate::Context;

/// The paper's training documents on NYTimes, and its two batch sizes.
const PAPER_DOCUMENTS: usize = 290_000;
const PAPER_BATCHES: [usize; 2] = [5_000, 25_000];
const PAPER_TEST_DOCUMENTS: usize = 10_000;
/// A corpus keeps the paper's batch sizes if it fills this many of the larger batches.
const LEAST_BATCHES: usize = 3;
const HELD_OUT_SHARE: f64 = 0.3;

/// A real corpus: its folder, its `ν`, and how many documents of a UCI file the paper takes.
const REAL: [(&str, f64, Option<usize>); 5] = [
    ("nytimes", 0.3, Some(300_000)),
    ("pubmed", 0.1, Some(330_000)),
    ("20ng", 0.3, None),
    ("ohsumed", 0.1, None),
    ("imdb", 0.3, None),
];

/// One of the paper's two batch sizes.
#[derive(Clone, Copy, Debug)]
pub(super) enum BatchSize {
    Small,
    Large,
}

pub(super) struct Corpus {
    pub(super) name: String,
    pub(super) topics: usize,
    pub(super) terms: usize,
    pub(super) mixing_weight: f64,
    pub(super) train: SparseRows,
    pub(super) observed: SparseRows,
    pub(super) held_out: SparseRows,
}

impl Corpus {
    /// The real corpora in the data folder, or else a stand-in.
    pub(super) fn all(context: &Context) -> anyhow::Result<Vec<Self>> {
        let mut corpora = Vec::new();
        for (name, mixing_weight, uci_documents) in REAL {
            let file = if uci_documents.is_some() {
                format!("docword.{name}.txt.gz")
            } else {
                "train.ldac.gz".to_owned()
            };
            if let Some(path) = context.find(&format!("topics/{name}/{file}")) {
                let corpus = uci_documents.map_or_else(
                    || Self::read_split(&path),
                    |count| Self::read_uci(&path, count),
                )?;
                corpora.push(Self { name: name.to_owned(), mixing_weight, ..corpus });
            }
        }
        if corpora.is_empty() {
            corpora.push(Self::stand_in(context.is_small()));
        }
        Ok(corpora)
    }

    fn new(
        terms: usize,
        train: SparseRows,
        (observed, held_out): (SparseRows, SparseRows),
    ) -> Self {
        Self {
            name: "generated stand-in".to_owned(),
            topics: 100,
            terms,
            mixing_weight: 0.3,
            train,
            observed,
            held_out,
        }
    }

    fn stand_in(is_small: bool) -> Self {
        let (shape, documents) = if is_small {
            (Shape { topics: 6, terms: 200, mean_length: 30.0 }, 400)
        } else {
            (Shape { topics: 100, terms: 5_000, mean_length: 100.0 }, 12_000)
        };
        let planted = Planted::new(shape, 0);
        let test = split_tokens(
            &planted.documents(documents..documents + documents / 20),
            HELD_OUT_SHARE,
            0,
        );
        Self {
            topics: shape.topics,
            ..Self::new(shape.terms, planted.documents(0..documents), test)
        }
    }

    fn read_split(train: &Path) -> anyhow::Result<Self> {
        let read = |name| Reader::open(train.with_file_name(name))?.read_all();
        let test = (read("observed.ldac.gz")?, read("heldout.ldac.gz")?);
        ensure!(
            test.0.len() == test.1.len(),
            "{}: the observed and held-out parts differ in their number of documents",
            train.with_file_name("").display()
        );
        let terms =
            read_vocabulary(formats::Input::open_text(train.with_file_name("vocab.txt"))?)?.len();
        Ok(Self::new(terms, read("train.ldac.gz")?, test))
    }

    /// Takes the first `count` documents, and tests on an evenly spaced share of them.
    fn read_uci(path: &Path, count: usize) -> anyhow::Result<Self> {
        let reader = Reader::open(path)?;
        let declared_terms = reader.declared_terms();
        let all = reader.batches(count).next().transpose()?.unwrap_or_default();
        let spacing = count / PAPER_TEST_DOCUMENTS;
        ensure!(all.len() >= spacing, "{} has too few documents", path.display());
        let part = |is_test: bool| -> SparseRows {
            all.iter()
                .enumerate()
                .filter(|(number, _)| (number % spacing == 0) == is_test)
                .map(|(_, row)| row)
                .collect()
        };
        Ok(Self::new(
            declared_terms.unwrap_or_else(|| all.columns()),
            part(false),
            split_tokens(&part(true), HELD_OUT_SHARE, 0),
        ))
    }

    fn is_scaled(&self) -> bool {
        self.train.len() < LEAST_BATCHES * PAPER_BATCHES[BatchSize::Large as usize]
    }

    /// The paper's size or, for a small corpus, the size that gives the paper's number of batches.
    pub(super) fn batch_size(&self, size: BatchSize) -> usize {
        let paper = PAPER_BATCHES[size as usize];
        if self.is_scaled() { (paper * self.train.len()).div_ceil(PAPER_DOCUMENTS) } else { paper }
    }
}

/// What a table was measured on.
pub(super) fn names(corpora: &[Corpus]) -> String {
    let name = |corpus: &Corpus| format!("{} ({} documents)", corpus.name, corpus.train.len());
    corpora.iter().map(name).collect::<Vec<_>>().join(", ")
}

/// The settings that every table shares.
pub(super) fn settings_note(corpora: &[Corpus], size: BatchSize) -> String {
    let batch = |corpus: &Corpus| {
        let scaled = if corpus.is_scaled() {
            " (scaled down, to keep the paper's number of batches)"
        } else {
            ""
        };
        format!("{} on {}{scaled}", corpus.batch_size(size), corpus.name)
    };
    format!(
        "One pass with {} topics, α = η = 1/K, 50 iterations, κ = 0.9 and τ = 1. Documents in a batch: {}. \
         LPP is the authors' mean over test documents; NPMI is the mean over the pairs of each topic's top ten words.",
        corpora[0].topics,
        corpora.iter().map(batch).collect::<Vec<_>>().join("; "),
    )
}
