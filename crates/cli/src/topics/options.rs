//! The options that several commands share.

use std::path::{Path, PathBuf};

use formats::table::{Header, same_name};
use formats::{Encoding, Input, corpus, documents};
use parsimon::lda::{self, Method};
use parsimon::text::{self, Splitting};
use parsimon::topics::{DateOrder, Format, GroupBy, Model, ReadOptions, Source};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum FormatName {
    Lines,
    #[value(alias = "tsv")]
    Csv,
    Jsonl,
    Ldac,
    Uci,
    Mm,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Reading the corpus")]
pub(super) struct Reading {
    /// The column of the text; repeat it to join several [default: the one that holds prose]
    #[arg(long, value_name = "NAME")]
    text_column: Vec<String>,
    /// The column of the documents' ids [default: id, or else they are numbered from 1]
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// The terms of a counted corpus, one a line [default: a vocab.txt beside it]
    #[arg(long, value_name = "FILE")]
    vocab: Option<PathBuf>,
    /// The id of the first term in an LDA-C file [default: 0]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=1))]
    first_id: Option<u32>,
    /// The format, if its name and content mislead
    #[arg(long, ignore_case = true)]
    format: Option<FormatName>,
    /// The table's first row names its columns, whatever it looks like
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The table has no header; its columns are called 1, 2 and so on
    #[arg(long)]
    no_header: bool,
    /// The encoding of text that is not Unicode, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

impl Reading {
    /// Whether `column` is the one that the ids come from, under the name that outputs give it.
    pub(super) fn is_id(&self, column: &str) -> bool {
        [Some(column), self.id_column.as_deref()]
            .into_iter()
            .flatten()
            .all(|name| same_name(name, "id"))
    }

    /// Opens `corpus`, carrying the columns `keep`. A `model` suggests the text's columns.
    pub(super) fn open(
        &self,
        corpus: &Path,
        model: Option<&Model>,
        keep: Vec<String>,
    ) -> anyhow::Result<Source> {
        let format = self.format.map(|name| match name {
            FormatName::Lines => Format::Text(documents::Format::Lines),
            FormatName::Csv => Format::Text(documents::Format::Table),
            FormatName::Jsonl => Format::Text(documents::Format::JsonLines),
            FormatName::Ldac => Format::Counts(corpus::Format::LdaC),
            FormatName::Uci => Format::Counts(corpus::Format::Uci),
            FormatName::Mm => Format::Counts(corpus::Format::MatrixMarket),
        });
        let header = match (self.header, self.no_header) {
            (true, _) => Header::Present,
            (_, true) => Header::Absent,
            _ => Header::Detect,
        };
        let documents = documents::Options {
            text_columns: self.text_column.clone(),
            usual_text_columns: model
                .map(|model| model.text_columns().to_vec())
                .unwrap_or_default(),
            id_column: self.id_column.clone(),
            keep,
            header,
            encoding: self.encoding,
        };
        let options = ReadOptions {
            format,
            documents,
            vocabulary: self.vocab.clone(),
            first_id: self.first_id,
        };
        Ok(Source::open(corpus, &options)?)
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Turning text into terms")]
pub(super) struct Words {
    /// Whose stop words to drop, such as de or en,fr; or none [default: told from the text]
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    language: Vec<String>,
    /// A UTF-8 file of more words to drop
    #[arg(long, value_name = "FILE")]
    pub(super) stop_words: Vec<PathBuf>,
    /// Count the words that share a stem as one term
    #[arg(long)]
    stem: bool,
    /// Take the text as ready-made tokens between spaces, and keep them as they are
    #[arg(long)]
    tokens: bool,
    /// Join tokens that mostly go together, as is done for words
    #[arg(long, conflicts_with = "no_phrases")]
    phrases: bool,
    /// Do not join words that mostly go together, such as new_york
    #[arg(long)]
    no_phrases: bool,
    /// Drop terms in fewer documents [default: 1 to 5, by the size of the corpus]
    #[arg(long, value_name = "N")]
    min_documents: Option<u32>,
    /// Drop terms in a larger share of the documents [default: 0.5]
    #[arg(long, value_name = "SHARE")]
    max_share: Option<f64>,
    /// Keep at most this many terms [default: 100000]
    #[arg(long, value_name = "N")]
    max_terms: Option<usize>,
}

impl Words {
    pub(super) fn settings(&self) -> anyhow::Result<text::Settings> {
        let named = self.language.iter().filter(|name| !name.trim().eq_ignore_ascii_case("none"));
        let languages = named.map(|name| name.parse()).collect::<Result<_, _>>()?;
        let mut stop_words = Vec::new();
        for path in &self.stop_words {
            stop_words.extend(documents::read_word_list(Input::open_text(path)?)?);
        }
        Ok(text::Settings {
            splitting: if self.tokens { Splitting::Tokens } else { Splitting::Words },
            languages: (!self.language.is_empty()).then_some(languages),
            stop_words,
            stem: self.stem,
            phrases: (self.phrases || self.no_phrases).then_some(self.phrases),
            min_documents: self.min_documents,
            max_share: self.max_share,
            max_terms: self.max_terms,
        })
    }
}

#[derive(Debug, clap::Args)]
#[command(
    next_help_heading = "Learning (the default method chooses its own settings; the others have the paper's)"
)]
pub(super) struct Learning {
    /// shortlist, scvb0, or UPDATE-INFERENCE: online, ml or streaming with gsopt, gsopt-unscaled,
    /// ope, fw, vb, cvb, cvb0 or cgs [default: shortlist]
    #[arg(long, value_name = "NAME")]
    method: Option<Method>,
    /// Fixes every random draw [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Documents in a batch [paper: 5000]
    #[arg(long, value_name = "N")]
    batch_size: Option<usize>,
    /// The prior on a document's mixture, for each topic [paper: 1/K]
    #[arg(long, value_name = "X")]
    alpha: Option<f64>,
    /// The prior on a topic, for each term [paper: 1/K]
    #[arg(long, value_name = "X")]
    eta: Option<f64>,
    /// Iterations of inference for each document [paper: 50]
    #[arg(long, value_name = "T")]
    iterations: Option<usize>,
    /// GS-OPT's Bernoulli probability [default: 0.5]
    #[arg(short, long, value_name = "P")]
    probability: Option<f64>,
    /// GS-OPT's mixing weight [default: 0.3]
    #[arg(long, value_name = "X")]
    nu: Option<f64>,
    /// The step at batch t is (t + tau)^-kappa [paper: 0.9]
    #[arg(long, value_name = "X")]
    kappa: Option<f64>,
    /// Slows the first steps [paper: 1]
    #[arg(long, value_name = "X")]
    tau: Option<f64>,
    /// Passes over the corpus [paper: 1]
    #[arg(long, value_name = "N")]
    passes: Option<usize>,
}

impl Learning {
    /// `base`, with the options that were given in place of its own.
    pub(super) fn over(&self, base: lda::Settings) -> anyhow::Result<lda::Settings> {
        let settings = lda::Settings {
            method: self.method.unwrap_or(base.method),
            seed: self.seed.unwrap_or(base.seed),
            passes: self.passes,
            batch_size: self.batch_size.or(base.batch_size),
            mixture_prior: self.alpha.or(base.mixture_prior),
            term_prior: self.eta.or(base.term_prior),
            iterations: self.iterations.or(base.iterations),
            probability: self.probability.or(base.probability),
            mixing_weight: self.nu.or(base.mixing_weight),
            decay: self.kappa.or(base.decay),
            delay: self.tau.or(base.delay),
            ..base
        };
        settings.check()?;
        Ok(settings)
    }
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum DateOrderName {
    DayFirst,
    MonthFirst,
}

#[derive(Debug, clap::Args)]
pub(super) struct By {
    /// Gather the documents by a column's values, or its dates by COLUMN:year, :month or :day
    #[arg(long, value_name = "COLUMN[:PERIOD]")]
    by: Option<GroupBy>,
    /// How to read a date such as 03/04/2024, if the other dates do not tell
    #[arg(long, value_name = "ORDER", requires = "by")]
    date_order: Option<DateOrderName>,
}

impl By {
    pub(super) fn get(&self) -> Option<GroupBy> {
        let date_order = self.date_order.map(|name| match name {
            DateOrderName::DayFirst => DateOrder::DayFirst,
            DateOrderName::MonthFirst => DateOrder::MonthFirst,
        });
        self.by.clone().map(|by| GroupBy { date_order, ..by })
    }

    /// The column that a source must keep for it.
    pub(super) fn columns(&self) -> Vec<String> {
        self.by.iter().map(|by| by.column.clone()).collect()
    }
}
