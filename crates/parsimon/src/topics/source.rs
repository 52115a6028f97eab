//! Documents on their way in, from a file or from memory, as text or as counts.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use formats::corpus::{self, MAX_COUNT, MAX_TERMS};
use formats::documents::{self, Documents, Reader};
use formats::{Input, MAX_LINE_BYTES};
use numerics::sparse::SparseRows;
use text::{Splitting, TOKEN_END};

use super::error::{Result, unsuitable};

// A JSON array of strings is a list of ready-made tokens.
const _: () = assert!(documents::ITEM_END == TOKEN_END);

/// The text that each thread should get from one round.
const ROUND_BYTES: usize = 512 << 10;

/// The documents taken at a time from memory, or gathered into a round at the most.
const ROUND_DOCUMENTS: usize = 4096;

/// The format of a file of documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Raw text.
    Text(documents::Format),
    /// Counts of numbered terms.
    Counts(corpus::Format),
}

/// How to read a file or a folder. The defaults suit most.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The format, if it is not to be told from the name and the content.
    pub format: Option<Format>,
    /// The columns and the encoding of raw text.
    pub documents: documents::Options,
    /// The file that names a counted corpus's terms. By default one that lies beside the corpus
    /// under a customary name.
    pub vocabulary: Option<PathBuf>,
    /// The id of the first term in an LDA-C file. Without it, that is 0, and a file that seems to
    /// count from 1 is refused.
    pub first_id: Option<u32>,
}

pub(super) type Stream<T> = Box<dyn Iterator<Item = Result<T>> + Send>;

/// A stream of documents, which is read once.
pub struct Source {
    pub(super) content: Content,
    pub(super) name: PathBuf,
    files: Vec<PathBuf>,
    pub(super) stop: Option<Box<dyn Fn() -> ControlFlow<()> + Send>>,
}

pub(super) enum Content {
    Text(Texts),
    Counts(Counted),
}

pub(super) struct Texts {
    chunks: TextChunks,
    /// How the texts must be split, if the source decides that.
    pub(super) splitting: Option<Splitting>,
}

enum TextChunks {
    File(Reader),
    Memory(Stream<Documents>),
}

pub(super) struct Counted {
    pub(super) chunks: Stream<SparseRows>,
    pub(super) names: Option<Vec<String>>,
    /// The least number of terms, whichever occur.
    pub(super) terms: usize,
    /// What the file calls its first term, if the counts come from a file.
    pub(super) first_id: Option<u32>,
}

impl Source {
    /// Opens a folder of text files, a file of any supported format, or `-` for standard input.
    ///
    /// # Errors
    /// If it cannot be read, or an option does not suit its format.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        if path.is_dir() {
            return Self::of_reader(
                Reader::of_folder(path, &options.documents)?,
                path,
                path,
                options,
            );
        }
        let mut input = Input::open(path)?.text(options.documents.encoding);
        if options.vocabulary.is_some() && options.format.is_none() && input.peek(1)?.is_empty() {
            return Err(input.error("the file is empty").into());
        }
        let name = input.name().clone();
        let format = match options.format.or(documents::Format::of_name(&input).map(Format::Text)) {
            Some(format) => format,
            None => match corpus::Format::detect(&mut input)? {
                Some(format) => Format::Counts(format),
                None => Format::Text(documents::Format::detect(&mut input, &options.documents)?),
            },
        };
        match format {
            Format::Text(format) => Self::of_reader(
                Reader::new(input, format, &options.documents)?,
                path,
                &name,
                options,
            ),
            Format::Counts(format) => Self::of_counted_file(input, format, path, options),
        }
    }

    fn of_reader(reader: Reader, path: &Path, name: &Path, options: &ReadOptions) -> Result<Self> {
        if options.vocabulary.is_some() || options.first_id.is_some() {
            let name = name.display();
            return unsuitable(format!(
                "--vocab and --first-id are for counted corpora, and {name} is raw text"
            ));
        }
        let texts = Texts { chunks: TextChunks::File(reader), splitting: None };
        Ok(Self {
            content: Content::Text(texts),
            name: name.into(),
            files: vec![path.into()],
            stop: None,
        })
    }

    fn of_counted_file(
        input: Input,
        format: corpus::Format,
        path: &Path,
        options: &ReadOptions,
    ) -> Result<Self> {
        let documents::Options { text_columns, id_column, keep, .. } = &options.documents;
        if let Some(column) = text_columns.iter().chain(id_column).chain(keep).next() {
            return Err(input
                .error(format_args!("there is no column {column:?} in a counted corpus"))
                .into());
        }
        let is_ldac = format == corpus::Format::LdaC;
        if !is_ldac && options.first_id.is_some() {
            return unsuitable("--first-id is for LDA-C files; this format always counts from 1");
        }
        let vocabulary = options.vocabulary.clone().or_else(|| corpus::find_vocabulary(path));
        let read =
            |path| corpus::read_vocabulary(Input::open(path)?.text(options.documents.encoding));
        let names = vocabulary.as_ref().map(read).transpose()?;
        let (name, terms) = (input.name().to_path_buf(), names.as_ref().map(Vec::len));
        let settings = corpus::Options {
            format: Some(format),
            terms,
            first_ldac_id: options.first_id.unwrap_or(0),
        };
        let corpus = corpus::Corpus::new(input, settings)?;
        let mut counted = Counted {
            terms: terms.or(corpus.declared_terms()).unwrap_or(0),
            chunks: Box::new(corpus.map(|rows| Ok(rows?))),
            names,
            first_id: Some(if is_ldac { options.first_id.unwrap_or(0) } else { 1 }),
        };
        if let (true, None, Some(names)) = (is_ldac, options.first_id, &counted.names) {
            counted.chunks =
                super::first_id::doubting_zero(counted.chunks, names, name.display().to_string());
        }
        let files = [path.into()].into_iter().chain(vocabulary).collect();
        Ok(Self { content: Content::Counts(counted), name, files, stop: None })
    }

    fn in_memory(content: Content) -> Self {
        Self { content, name: "the documents".into(), files: Vec::new(), stop: None }
    }

    /// Raw texts, which are taken from the iterator as they are needed.
    pub fn from_texts(
        texts: impl IntoIterator<Item: AsRef<str>, IntoIter: Send + 'static>,
    ) -> Self {
        Self::of_texts(texts.into_iter(), None)
    }

    /// Documents as lists of ready-made tokens, which are kept as they are.
    pub fn from_tokens(
        documents: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>, IntoIter: Send + 'static>,
    ) -> Self {
        let texts = documents.into_iter().map(|tokens| {
            tokens.into_iter().fold(String::new(), |mut text, token| {
                text.push_str(token.as_ref());
                text.push(TOKEN_END);
                text
            })
        });
        Self::from_ended_tokens(texts)
    }

    /// Like [`from_tokens`](Self::from_tokens), for texts in which [`TOKEN_END`] ends each token.
    pub fn from_ended_tokens(texts: impl Iterator<Item: AsRef<str>> + Send + 'static) -> Self {
        Self::of_texts(texts, Some(Splitting::Tokens))
    }

    fn of_texts(
        texts: impl Iterator<Item: AsRef<str>> + Send + 'static,
        splitting: Option<Splitting>,
    ) -> Self {
        let (mut texts, mut earlier) = (texts.fuse(), 0);
        let chunks = std::iter::from_fn(move || {
            let mut chunk = Documents::from_texts([""; 0]).after(earlier);
            while chunk.bytes() < ROUND_BYTES
                && chunk.len() < ROUND_DOCUMENTS
                && let Some(text) = texts.next()
            {
                if text.as_ref().len() > MAX_LINE_BYTES {
                    return Some(unsuitable(format!(
                        "a document may be at most {} MiB long",
                        MAX_LINE_BYTES >> 20
                    )));
                }
                chunk.push(0, [text.as_ref()], []);
            }
            earlier += chunk.len() as u64;
            (!chunk.is_empty()).then_some(Ok(chunk))
        });
        Self::in_memory(Content::Text(Texts {
            chunks: TextChunks::Memory(Box::new(chunks)),
            splitting,
        }))
    }

    /// Counts of `terms` numbered terms (or more, if more occur), a document a row. Entries may
    /// be in any order, repeated or zero.
    pub fn from_counts(rows: SparseRows, terms: usize) -> Self {
        let starts = (0..rows.len()).step_by(ROUND_DOCUMENTS);
        let chunk = move |start: usize| {
            (start..rows.len().min(start + ROUND_DOCUMENTS)).map(|row| rows.row(row)).collect()
        };
        Self::from_count_chunks(starts.map(chunk), terms)
    }

    /// Like [`from_counts`](Self::from_counts), for rows that come a few at a time.
    pub fn from_count_chunks(
        chunks: impl Iterator<Item = SparseRows> + Send + 'static,
        terms: usize,
    ) -> Self {
        let chunks = Box::new(chunks.map(|rows| checked(&rows)));
        Self::in_memory(Content::Counts(Counted { chunks, names: None, terms, first_id: None }))
    }

    /// Names the terms of counts, in the order of their numbers. Text has no use for names.
    #[must_use]
    pub fn with_term_names(mut self, names: Vec<String>) -> Self {
        if let Content::Counts(counted) = &mut self.content {
            (counted.terms, counted.names) = (counted.terms.max(names.len()), Some(names));
        }
        self
    }

    /// Lets `stop` interrupt a model that is reading these documents. It is asked at each chunk.
    #[must_use]
    pub fn stopped_by(self, stop: impl Fn() -> ControlFlow<()> + Send + 'static) -> Self {
        Self { stop: Some(Box::new(stop)), ..self }
    }

    /// What messages call the documents.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// The corpus and its vocabulary, if they are files: no output may overwrite them.
    pub fn files(&self) -> Vec<&Path> {
        self.files.iter().map(PathBuf::as_path).collect()
    }

    /// The columns that the text comes from, if it comes from columns.
    pub fn text_columns(&self) -> &[String] {
        match &self.content {
            Content::Text(Texts { chunks: TextChunks::File(reader), .. }) => reader.text_columns(),
            _ => &[],
        }
    }

    /// What a user should know about the reading so far: which files of a folder were no text.
    pub fn warnings(&self) -> Vec<String> {
        let Content::Text(Texts { chunks: TextChunks::File(reader), .. }) = &self.content else {
            return Vec::new();
        };
        let skipped = reader.skipped();
        let warning = || {
            format!(
                "passed over the files that are not plain text: {}",
                formats::table::list_columns(&skipped)
            )
        };
        (!skipped.is_empty()).then(warning).into_iter().collect()
    }
}

impl Texts {
    /// Enough documents to keep every thread busy.
    pub(super) fn next_round(&mut self) -> Result<Option<Documents>> {
        let mut next = || match &mut self.chunks {
            TextChunks::File(reader) => Ok(reader.next().transpose()?),
            TextChunks::Memory(chunks) => chunks.next().transpose(),
        };
        let Some(mut round) = next()? else { return Ok(None) };
        let others = rayon::current_num_threads() - 1;
        while round.bytes() < 2 * others * ROUND_BYTES
            && round.len() < others * ROUND_DOCUMENTS
            && let Some(more) = next()?
        {
            round.append(&more);
        }
        Ok(Some(round))
    }
}

/// `rows` in the form that files are read in, so that equal counts give equal results.
fn checked(rows: &SparseRows) -> Result<SparseRows> {
    let is_wrong = |&(term, count): &(u32, f32)| {
        term as usize >= MAX_TERMS || !(0.0..=MAX_COUNT).contains(&count)
    };
    if let Some((term, count)) = rows.entries().iter().find(is_wrong) {
        return unsuitable(format!(
            "a count lies from 0 to {MAX_COUNT} and a term below {MAX_TERMS}; got the count {count} for the term {term}"
        ));
    }
    let mut sorted = SparseRows::new();
    for row in rows.iter() {
        row.iter().for_each(|(term, count)| sorted.push_entry(term, count));
        sorted.end_row_sorted();
    }
    Ok(sorted)
}
