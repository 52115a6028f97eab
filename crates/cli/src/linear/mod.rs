//! `parsimon linear`.

mod report;
mod train;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use formats::{Encoding, Output};
use parsimon::linear::{self, Columns, Data, Format, Model};

use crate::terminal;

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads that read, parse and predict; the result is the same for any number [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Learn a classifier or regressor; the defaults need no tuning and no scaling
    Train(Box<train::Arguments>),
    /// Write a CSV with one prediction for each row
    Predict {
        /// A file made by `train`
        model: PathBuf,
        #[command(flatten)]
        data: DataArguments,
        /// Add the probability of each class
        #[arg(long, short)]
        probabilities: bool,
        /// Where to write the CSV [default: standard output]
        #[arg(long, short, value_name = "FILE", default_value = "-", hide_default_value = true)]
        output: PathBuf,
    },
    /// Measure a model on labelled rows, beside the best constant prediction
    Eval {
        /// A file made by `train`
        model: PathBuf,
        #[command(flatten)]
        data: DataArguments,
        /// Print the measures as JSON
        #[arg(long)]
        json: bool,
    },
    /// Write a CSV of the non-zero weights by name, the most influential first
    Show {
        /// A file made by `train`
        model: PathBuf,
        /// Only this many weights of each class
        #[arg(long, value_name = "N")]
        top: Option<usize>,
        /// Where to write the CSV [default: standard output]
        #[arg(long, short, value_name = "FILE", default_value = "-", hide_default_value = true)]
        output: PathBuf,
    },
}

#[derive(Debug, clap::Args)]
struct DataArguments {
    /// LIBSVM, Vowpal Wabbit text, CSV, TSV or IDX; plain or gzipped; - for standard input
    data: PathBuf,
    /// The labels of an IDX file
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// libsvm, vw, csv, tsv or idx [default: told from the name and the first rows]
    #[arg(long)]
    format: Option<Format>,
    /// The encoding of a text that is not UTF-8, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

impl From<DataArguments> for Data {
    fn from(DataArguments { data, labels, format, encoding }: DataArguments) -> Self {
        Self { path: data, labels, format, encoding }
    }
}

pub(crate) fn run(Arguments { command, threads }: Arguments) -> anyhow::Result<()> {
    terminal::with_threads(threads, || match command {
        Command::Train(arguments) => train::run(*arguments),
        Command::Predict { model, data, probabilities, output } => {
            let columns = if probabilities { Columns::Probabilities } else { Columns::Prediction };
            let data = Data::from(data);
            let inputs = [data.paths(), vec![&model]].concat();
            write(&output, &inputs, |output| {
                linear::predict(&Model::load(&model)?, &data, columns, output)
            })
        }
        Command::Eval { model, data, json } => {
            let measures = linear::evaluate(&Model::load(model)?, &data.into())?;
            let text = if json {
                serde_json::to_string_pretty(&measures)? + "\n"
            } else {
                measures.to_string()
            };
            write("-".as_ref(), &[], |output| Ok(output.put(text)?))
        }
        Command::Show { model, top, output } => {
            write(&output, &[&model], |output| linear::show(&Model::load(&model)?, top, output))
        }
    })
}

fn write(
    path: &Path,
    inputs: &[&Path],
    fill: impl FnOnce(&mut Output) -> linear::Result<()>,
) -> anyhow::Result<()> {
    let mut output = Output::create(path, inputs)?;
    terminal::abandon_on_interrupt(&output)?;
    fill(&mut output)?;
    Ok(output.finish()?)
}
