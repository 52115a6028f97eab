//! `parsimon topics infer`.

use std::path::PathBuf;

use formats::{Output, is_standard_stream};
use parsimon::topics::{Grouping, Inferred, Model, Progress, Report, Size};

use super::options::{By, Reading};
use super::progress::Status;
use crate::terminal;

#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// A model that train saved
    model: PathBuf,
    /// The documents
    corpus: PathBuf,
    /// Where to write the CSV [default: standard output]
    #[arg(short, long, value_name = "FILE.csv", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    /// Columns to copy into each document's row, between commas
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', conflicts_with = "by")]
    keep: Vec<String>,
    #[command(flatten)]
    by: By,
    /// Write a page on which to explore the topics in these documents, and in their groups
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

impl Arguments {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let model = Model::load(&self.model)?;
        let keep = self.keep.iter().map(|name| name.trim().to_owned());
        let keep: Vec<_> = keep.filter(|name| !self.reading.is_id(name)).collect();
        let mut source = self.reading.open(
            &self.corpus,
            Some(&model),
            [keep.clone(), self.by.columns()].concat(),
        )?;
        let outputs: Vec<_> =
            [&self.output].into_iter().chain(&self.report).map(PathBuf::as_path).collect();
        Output::check_all(&outputs, &[source.files(), vec![&self.model]].concat())?;
        let mut grouping =
            self.by.get().map(|by| Grouping::new(by, model.topic_count(), source.name()));
        let mut report =
            self.report.as_ref().map(|_| Report::new(&model, source.name(), self.by.get()));

        // A status line would be mixed up with rows on the same terminal.
        let mut status = (!is_standard_stream(&self.output)).then(Status::new);
        if status.is_some() {
            terminal::catch_interrupt()?;
        }
        let (mut output, mut size) = (Output::create(&self.output, &[])?, Size::default());
        let mut all = model.infer(&mut source)?.peekable();
        // A corpus that cannot be read at all leaves no header behind.
        if grouping.is_none() && !matches!(all.peek(), Some(Err(_))) {
            output.put(Inferred::csv_header(model.topic_count(), &keep))?;
        }
        for inferred in all {
            let inferred = inferred?;
            inferred.add_to(&mut size);
            match &mut grouping {
                Some(grouping) => grouping.add(&inferred)?,
                None => inferred.to_csv(keep.len()).iter().try_for_each(|rows| output.put(rows))?,
            }
            report.as_mut().map(|report| report.add(&inferred)).transpose()?;
            let progress = Progress::Reading { documents: size.documents };
            if status.as_mut().is_some_and(|status| status.observe(progress).is_break()) {
                break;
            }
        }
        drop(status);
        anyhow::ensure!(!terminal::was_interrupted(), "interrupted; nothing was written");
        if let Some(grouping) = grouping {
            output.put(grouping.finish()?.to_csv())?;
        }
        if let Some((path, report)) = self.report.as_ref().zip(report) {
            Output::save(path, report.to_html()?)?;
        }
        output.finish()?;
        super::warn(source.warnings().into_iter().chain(model.warnings_about(size)));
        Ok(())
    }
}
