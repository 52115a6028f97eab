//! Reading any of the labelled formats as rows of a model's features.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use formats::labelled::{Examples, Format, Idx, Names, Novelty, VwParser, libsvm};
use formats::{Block, Blocks, Encoding, Input, map_ahead, read_ahead};

use super::features::{Features, Slots};
use super::table::{Purpose, Roles, TableReader};
use super::{Error, Result};

/// How many blocks may wait to be parsed.
const READ_AHEAD: usize = 8;

/// A file of rows.
#[derive(Clone, Debug, Default)]
pub struct Data {
    /// The file, or `-` for standard input. It may be gzipped.
    pub path: PathBuf,
    /// The labels of an IDX file.
    pub labels: Option<PathBuf>,
    /// The format, if the file's name and first rows do not tell it.
    pub format: Option<Format>,
    /// The encoding of a text that is not UTF-8 and has no byte-order mark.
    pub encoding: Option<Encoding>,
}

impl Data {
    /// The file at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// The files that will be read, which no output may replace.
    pub fn paths(&self) -> Vec<&Path> {
        std::iter::once(&*self.path).chain(self.labels.as_deref()).collect()
    }

    pub(super) fn open(&self) -> Result<Opened> {
        let (format, input) =
            Format::prepare(Input::open(&self.path)?, self.format, self.encoding)?;
        if self.labels.is_some() && format != Format::Idx {
            return Err(input
                .error("--labels is for IDX files; --label names a table's column")
                .into());
        }
        Ok(Opened { format, input, labels: self.labels.as_ref().map(Input::open).transpose()? })
    }
}

pub(super) struct Opened {
    pub format: Format,
    pub input: Input,
    labels: Option<Input>,
}

type Stream<T> = Box<dyn Iterator<Item = formats::Result<T>> + Send>;

pub(super) struct Reader {
    pub format: Format,
    pub name: Arc<Path>,
    source: Source,
}

enum Source {
    Indexed(Stream<Examples>),
    Named(Stream<Block>, Box<VwParser>),
    Table(Box<TableReader>),
}

impl Opened {
    /// Starts to read for a new model. A table's roles are guessed from `sample_rows` rows.
    pub fn for_new(self, roles: &Roles, sample_rows: usize) -> Result<(Reader, Features)> {
        if self.format == Format::Table {
            let name = self.input.name().clone();
            let (table, schema, names) = TableReader::for_new(self.input, roles, sample_rows)?;
            let reader = Reader { format: self.format, name, source: Source::Table(table.into()) };
            return Ok((reader, Features::Table(schema, names)));
        }
        if *roles != Roles::default() {
            let message =
                format!("columns are for tables, and this is {}; see --format", self.format);
            return Err(self.input.error(message).into());
        }
        let features = match self.format {
            Format::Vw => Features::Named(Names::default()),
            _ => Features::Indexed(Slots::default()),
        };
        Ok((self.for_model(&features, Purpose::Labelled)?, features))
    }

    /// Starts to read for a model that has these features.
    pub fn for_model(self, features: &Features, purpose: Purpose) -> Result<Reader> {
        let Self { format, input, labels } = self;
        if !features.reads(format) {
            let source = features.source();
            let message = format!(
                "the model was trained on {source}, and this reads as {format}; see --format"
            );
            return Err(input.error(message).into());
        }
        if format == Format::Idx && labels.is_none() && purpose == Purpose::Labelled {
            return Err(Error::File(
                input.error("an IDX file has no labels; give theirs with --labels"),
            ));
        }
        let (name, is_stream) = (input.name().clone(), input.is_stream());
        let source = match (features, format) {
            (Features::Table(schema, _), _) => {
                Source::Table(TableReader::for_schema(input, schema, purpose)?.into())
            }
            (_, Format::Idx) => Source::Indexed(read_ahead(Idx::new(input, labels)?, READ_AHEAD)),
            (_, Format::Vw) => {
                Source::Named(read_ahead(Blocks::new(input), READ_AHEAD), Box::default())
            }
            _ => {
                let parse = |block: formats::Result<Block>| libsvm::parse(&block?);
                // Parsing ahead would keep the first rows of a pipe waiting for later ones.
                Source::Indexed(if is_stream {
                    read_ahead(Blocks::new(input).map(parse), READ_AHEAD)
                } else {
                    Box::new(map_ahead(read_ahead(Blocks::new(input), READ_AHEAD), parse))
                })
            }
        };
        Ok(Reader { format, name, source })
    }
}

impl Reader {
    /// The next rows. Named features come as their numbers in `features`.
    pub fn next(&mut self, features: &mut Features, novelty: Novelty) -> Result<Option<Examples>> {
        let examples = match (&mut self.source, features) {
            (Source::Indexed(batches), _) => batches.next(),
            (Source::Named(blocks, parser), Features::Named(names)) => {
                blocks.next().map(|block| parser.parse(&block?, names, novelty))
            }
            (Source::Table(table), Features::Table(schema, names)) => {
                table.next(schema, names, novelty)
            }
            _ => unreachable!("a reader is made for its features"),
        };
        Ok(examples.transpose()?)
    }

    /// Whether a row with no label says that it has none of the labels, as in LIBSVM's sets.
    pub fn has_empty_sets(&self) -> bool {
        self.format == Format::Libsvm
    }

    pub fn error(&self, message: impl std::fmt::Display) -> formats::Error {
        formats::Error::invalid(&self.name, message)
    }
}
