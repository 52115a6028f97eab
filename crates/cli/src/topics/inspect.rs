//! `parsimon topics show` and `eval`.

use std::path::PathBuf;

use formats::{Output, is_standard_stream};
use parsimon::topics::Model;

use super::options::Reading;

/// The words listed for a topic by default.
pub(super) const WORDS: usize = 10;

#[derive(Debug, clap::Args)]
pub(super) struct Show {
    /// A model that train saved
    model: PathBuf,
    /// The words to list for each topic
    #[arg(long, value_name = "N", default_value_t = WORDS)]
    words: usize,
    /// Print JSON, with the topics in the order of their numbers and the words' probabilities
    #[arg(long)]
    json: bool,
    /// Write a page on which to explore the topics. Those of train and infer quote documents too
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl Show {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let model = Model::load(&self.model)?;
        if let Some(path) = &self.report {
            Output::check(path, &[&self.model])?;
            Output::save(path, model.report())?;
            if is_standard_stream(path) {
                return Ok(());
            }
        }
        super::print(&model.summary(self.words), self.json)
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct Eval {
    /// A model that train saved
    model: PathBuf,
    /// The documents. Three words in ten of each are predicted from the rest
    corpus: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Eval {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let model = Model::load(&self.model)?;
        let mut source = self.reading.open(&self.corpus, Some(&model), Vec::new())?;
        let evaluation = model.evaluate(&mut source)?;
        super::warn(source.warnings().into_iter().chain(model.warnings_about(evaluation.size)));
        super::print(&evaluation, self.json)
    }
}
