//! `parsimon topics search`.

use std::path::PathBuf;

use formats::{Output, is_standard_stream};
use parsimon::lda;
use parsimon::topics::{Corpus, Detail, Search};

use super::options::{Learning, Reading, Words};
use super::progress::Status;

#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The documents. A tenth of them, or about 5000 at the most, are held out
    corpus: PathBuf,
    /// The numbers of topics to try, between commas
    #[arg(short = 'k', long, value_name = "K,K,...", value_delimiter = ',', required = true, value_parser = |text: &str| text.trim().parse::<usize>())]
    topics: Vec<usize>,
    /// Write a plot of the scores
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    words: Words,
    #[command(flatten)]
    learning: Learning,
}

impl Arguments {
    pub(super) fn run(mut self) -> anyhow::Result<()> {
        self.topics.sort_unstable();
        self.topics.dedup();
        let settings =
            self.topics.iter().map(|&topics| self.learning.over(lda::Settings::new(topics)));
        let settings = settings.collect::<Result<Vec<_>, _>>()?;
        let mut source = self.reading.open(&self.corpus, None, Vec::new())?;
        if let Some(path) = &self.plot {
            anyhow::ensure!(
                ["svg", ""].contains(&&*formats::extension(path)),
                "{}: the plot is SVG, so its name must end in .svg",
                path.display()
            );
            let stop_words = self.words.stop_words.iter().map(PathBuf::as_path);
            Output::check(path, &source.files().into_iter().chain(stop_words).collect::<Vec<_>>())?;
        }

        let mut status = Status::new();
        let observer = &mut |progress| status.observe(progress);
        let corpus = Corpus::read(&mut source, &self.words.settings()?, Detail::Counts, observer)?;
        let search = Search::run(&corpus, &settings, observer)?;
        drop(status);
        super::warn(source.warnings());
        if let Some(path) = &self.plot {
            Output::save(path, search.to_svg())?;
            if is_standard_stream(path) {
                return Ok(());
            }
        }
        super::print(&search, self.json)
    }
}
