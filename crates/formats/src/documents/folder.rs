//! A folder of text files, a document each.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use walkdir::{DirEntry, WalkDir};

use super::{Documents, Options};
use crate::lines::NOT_UTF8;
use crate::memory::check_room;
use crate::{Encoding, Error, Input, MAX_LINE_BYTES, Result};

/// A thread reads this many files at a time, or fewer if they are large.
const GROUP_FILES: usize = 256;
const GROUP_BYTES: u64 = 256 << 10;

/// The files in and below `root`, by name, in groups.
pub(super) fn listing(root: &Path) -> impl Iterator<Item = Result<Vec<PathBuf>>> + Send + use<> {
    let is_hidden = |entry: &DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let (mut entries, root) = (walk.filter_entry(move |entry| !is_hidden(entry)), root.to_owned());
    std::iter::from_fn(move || {
        let (mut group, mut bytes) = (Vec::new(), 0);
        while group.len() < GROUP_FILES
            && bytes < GROUP_BYTES
            && let Some(entry) = entries.next()
        {
            match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    bytes += entry.metadata().map_or(0, |found| found.len());
                    group.push(entry.into_path());
                }
                Ok(_) => {}
                Err(failure) => return Some(Err(Error::io(&root, failure.into()))),
            }
        }
        (!group.is_empty()).then_some(Ok(group))
    })
}

pub(super) struct Files {
    root: PathBuf,
    encoding: Option<Encoding>,
    kept: usize,
    skipped: Arc<Mutex<Vec<String>>>,
}

impl Files {
    pub(super) fn new(root: &Path, options: &Options, skipped: Arc<Mutex<Vec<String>>>) -> Self {
        Self { root: root.into(), encoding: options.encoding, kept: options.keep.len(), skipped }
    }

    pub(super) fn read(&self, paths: &[PathBuf]) -> Result<Documents> {
        let (mut documents, mut bytes) = (Documents::new(true, self.kept, 0), Vec::new());
        for path in paths {
            let parts = path.strip_prefix(&self.root).unwrap_or(path).iter();
            let id = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            match self.text_of(path, &mut bytes)? {
                Some(text) => {
                    let folder = id.rsplit_once('/').map_or("", |(folder, _)| folder);
                    documents.push(
                        0,
                        [text],
                        [&*id].into_iter().chain(std::iter::repeat_n(folder, self.kept)),
                    );
                }
                None => self.skipped.lock().unwrap_or_else(PoisonError::into_inner).push(id),
            }
        }
        Ok(documents)
    }

    /// The file's text, unless it is a picture, a PDF, a model or the like.
    fn text_of<'a>(&self, path: &Path, bytes: &'a mut Vec<u8>) -> Result<Option<&'a str>> {
        let mut input = match Input::open(path) {
            Ok(input) => input.text(self.encoding),
            Err(error) if error.io_kind().is_none() => return Ok(None),
            Err(error) => return Err(error),
        };
        if crate::input::is_binary(input.peek(1024)?) {
            return Ok(None);
        }
        bytes.clear();
        let read = input.take(MAX_LINE_BYTES as u64 + 1).read_to_end(bytes);
        if read.map_err(|failure| Error::io(path, failure))? > MAX_LINE_BYTES {
            let limit = MAX_LINE_BYTES >> 20;
            return Err(Error::invalid(
                path,
                format_args!("a document may be at most {limit} MiB long"),
            ));
        }
        check_room(bytes.len()).map_err(|message| Error::invalid(path, message))?;
        simdutf8::compat::from_utf8(bytes).map(Some).map_err(|fault| {
            let earlier = memchr::memchr_iter(b'\n', &bytes[..fault.valid_up_to()]).count();
            Error::invalid(path, NOT_UTF8).at_line(earlier as u64 + 1)
        })
    }
}
