//! `parsimon topics export`.

use std::path::{Path, PathBuf};

use anyhow::bail;
use formats::{Output, is_standard_stream};
use parsimon::topics::Model;

use super::options::Reading;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("outputs").required(true).multiple(true))]
#[command(mut_group("Reading", |group| group.requires("corpus")))]
pub(super) struct Arguments {
    /// A model that train saved
    model: PathBuf,
    /// Each term's probability in each topic: FILE.npy has topics x terms, FILE.csv a row for each term
    #[arg(long, value_name = "FILE", group = "outputs")]
    topic_word: Option<PathBuf>,
    /// The terms, one a line, in the order of the array's columns
    #[arg(long, value_name = "FILE.txt", group = "outputs")]
    terms: Option<PathBuf>,
    /// The arguments of pyLDAvis.prepare, as a JSON object
    #[arg(
        long,
        value_name = "FILE.json",
        group = "outputs",
        requires = "corpus",
        alias = "ldavis"
    )]
    pyldavis: Option<PathBuf>,
    /// The documents that pyLDAvis is to size the topics by
    #[arg(long, requires = "pyldavis")]
    corpus: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

impl Arguments {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let model = Model::load(&self.model)?;
        let open = |corpus: &PathBuf| self.reading.open(corpus, Some(&model), Vec::new());
        let mut source = self.corpus.as_ref().map(open).transpose()?;
        let paths = [&self.topic_word, &self.terms, &self.pyldavis];
        let paths: Vec<_> = paths.into_iter().filter_map(Option::as_deref).collect();
        let inputs: Vec<_> =
            source.iter().flat_map(|source| source.files()).chain([&*self.model]).collect();
        Output::check_all(&paths, &inputs)?;

        let mut outputs = Vec::new();
        if let Some(path) = &self.topic_word {
            let write = if wants_npy(path)? { Model::write_npy } else { Model::write_csv };
            write(&model, outputs.push_mut(Output::create(path, &[])?))?;
        }
        if let Some(path) = &self.terms {
            model.write_terms(outputs.push_mut(Output::create(path, &[])?))?;
        }
        if let Some((path, source)) = self.pyldavis.as_ref().zip(source.as_mut()) {
            model
                .ldavis_inputs(source)?
                .write_json(outputs.push_mut(Output::create(path, &[])?))?;
            super::warn(source.warnings());
        }
        Ok(outputs.into_iter().try_for_each(Output::finish)?)
    }
}

fn wants_npy(path: &Path) -> anyhow::Result<bool> {
    match &*formats::extension(path) {
        "npy" => Ok(true),
        "csv" => Ok(false),
        _ if is_standard_stream(path) || path.starts_with("/dev") => Ok(false),
        _ => bail!("{}: the name of --topic-word must end in .npy or .csv", path.display()),
    }
}
