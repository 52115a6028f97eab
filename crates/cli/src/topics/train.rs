//! `parsimon topics train`.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use formats::{Output, is_standard_stream, unfinished_path};
use parsimon::lda;
use parsimon::topics::{Corpus, Detail, Model};

use super::options::{By, Learning, Reading, Words};
use super::progress::Status;
use crate::terminal;

#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The documents
    corpus: PathBuf,
    /// The number of topics
    #[arg(short = 'k', long, value_name = "K", required_unless_present = "resume")]
    topics: Option<usize>,
    /// Where to save the model. Ctrl-C saves what has been learned beside it instead
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Go on from this model, keeping its method, its treatment of text and its topics' numbers
    #[arg(long, value_name = "MODEL", conflicts_with = "Words")]
    resume: Option<PathBuf>,
    /// Write a page on which to explore the topics
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    by: By,
    /// Do not list the topics
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    words: Words,
    #[command(flatten)]
    learning: Learning,
}

impl Arguments {
    pub(super) fn run(self) -> anyhow::Result<()> {
        ensure!(
            self.by.get().is_none() || self.report.is_some(),
            "--by charts groups in a report; add --report FILE.html"
        );
        let mut earlier = self.resume.as_ref().map(Model::load).transpose()?;
        let settings = self.settings(earlier.as_ref())?;
        if let Some(model) = &mut earlier {
            model.learner_mut().configure(settings.clone())?;
        }
        let corpus = self.read(earlier.as_ref())?;

        // Until now there was nothing to save, and Ctrl-C simply ended the process.
        terminal::catch_interrupt()?;
        let mut status = Status::new();
        let observer = &mut |progress| status.observe(progress);
        let model = match earlier {
            Some(mut model) => model.resume(&corpus, observer).map(|()| model)?,
            None => {
                corpus.check_supports(settings.topics)?;
                Model::train(&corpus, settings, observer)?
            }
        };
        drop(status);
        if !model.is_finished() {
            return self.save_unfinished(&model);
        }
        model.save(&self.output)?;
        super::warn(model.warnings());
        if let Some(path) = &self.report {
            Output::save(path, model.report_on_corpus(&corpus, self.by.get())?)?;
        }
        if self.quiet || self.outputs().into_iter().any(is_standard_stream) {
            return Ok(());
        }
        super::print(&model.summary(super::inspect::WORDS), false)
    }

    fn outputs(&self) -> Vec<&Path> {
        [&self.output].into_iter().chain(&self.report).map(PathBuf::as_path).collect()
    }

    fn settings(&self, earlier: Option<&Model>) -> anyhow::Result<lda::Settings> {
        let Some(earlier) = earlier.map(Model::settings) else {
            return self.learning.over(lda::Settings::new(self.topics.unwrap_or_default()));
        };
        let topics = self.topics.unwrap_or(earlier.topics);
        ensure!(
            topics == earlier.topics,
            "the model has {} topics, and --resume keeps them; leave out -k",
            earlier.topics
        );
        self.learning.over(earlier.clone())
    }

    fn read(&self, earlier: Option<&Model>) -> anyhow::Result<Corpus> {
        let words = self.words.settings()?;
        let mut source = self.reading.open(&self.corpus, earlier, self.by.columns())?;
        let mut inputs = source.files();
        inputs.extend(self.words.stop_words.iter().map(PathBuf::as_path));
        Output::check_all(&self.outputs(), &inputs)?;
        // The new model may replace the one that it goes on from, but the report may not.
        if let Some((report, resume)) = self.report.as_ref().zip(self.resume.as_ref()) {
            Output::check(report, &[resume])?;
        }
        let detail = if self.report.is_some() { Detail::Excerpts } else { Detail::Counts };
        let mut status = Status::new();
        let observer = &mut |progress| status.observe(progress);
        let corpus = match earlier {
            Some(model) => Corpus::extending(model, &mut source, detail, observer),
            None => Corpus::read(&mut source, &words, detail, observer),
        };
        drop(status);
        super::warn(source.warnings());
        let corpus = corpus?;
        self.by.get().map(|by| corpus.check_groups(by)).transpose()?;
        Ok(corpus)
    }

    fn save_unfinished(&self, model: &Model) -> anyhow::Result<()> {
        let is_file = !is_standard_stream(&self.output)
            && self.output.metadata().ok().is_none_or(|found| found.is_file());
        let path = unfinished_path(if is_file { &self.output } else { Path::new("topics.model") });
        let mut output = Output::create(&path, &[])?;
        model.write(&mut output)?;
        output.finish_new()?;
        bail!(
            "interrupted; the unfinished model is in {}, and --resume goes on from it",
            path.display()
        )
    }
}
