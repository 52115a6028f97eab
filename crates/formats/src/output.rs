//! Writing a file all at once or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use same_file::Handle;
use tempfile::NamedTempFile;

use crate::input::is_standard_stream;
use crate::model_file::MAGIC;
use crate::{Error, Input, Result};

/// A buffered writer whose file appears, complete and synced, only at [`finish`](Self::finish).
///
/// Until then the bytes go to a hidden file beside it, which is removed on drop. So a failure
/// leaves what was there before. `-` is standard output, and a name ending in `.gz` is gzipped.
/// The errors of its [`Write`] methods name the file.
///
/// ```
/// use std::io::Write;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("result.txt");
/// let mut output = formats::Output::create(&path, &[])?;
/// writeln!(output, "done")?;
/// assert!(!path.exists());
/// output.finish()?;
/// assert_eq!(std::fs::read(&path)?, b"done\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Output {
    name: PathBuf,
    writer: BufWriter<Sink>,
    /// The hidden file and its destination; none for a pipe or a device.
    pending: Option<(NamedTempFile, PathBuf)>,
}

enum Sink {
    Plain(Box<dyn Write + Send>),
    Gzip(Box<GzEncoder<File>>),
}

impl Output {
    /// Starts writing `path`, which must not be one of the job's `inputs` under any name.
    ///
    /// # Errors
    /// If `path` is an input, a folder or read-only, or its folder cannot be written to.
    pub fn create(path: impl AsRef<Path>, inputs: &[&Path]) -> Result<Self> {
        let path = path.as_ref();
        if is_standard_stream(path) {
            return Ok(Self::stdout());
        }
        let failed = |failure| Error::io(path, failure);
        let existing = fs::metadata(path).ok();
        match &existing {
            Some(found) if found.is_dir() => {
                return Err(Error::invalid(path, "this is a folder; name a file to write"));
            }
            // Renaming over a device or a pipe would destroy it.
            Some(found) if !found.is_file() => {
                let device = File::options().write(true).open(path).map_err(failed)?;
                return Ok(Self::new(path, Sink::Plain(Box::new(device)), None));
            }
            Some(_) if inputs.iter().any(|input| is_read_from(path, input)) => {
                return Err(Error::invalid(path, "this is also an input; choose another output"));
            }
            Some(found) if found.permissions().readonly() => {
                return Err(Error::invalid(path, "this file is read-only; choose another output"));
            }
            _ => {}
        }
        let target = target_of(path).map_err(failed)?;
        let hidden = hidden_file_beside(&target, existing).map_err(failed)?;
        let file = hidden.as_file().try_clone().map_err(failed)?;
        let sink = match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("gz") => {
                Sink::Gzip(Box::new(GzEncoder::new(file, Compression::fast())))
            }
            _ => Sink::Plain(Box::new(file)),
        };
        Ok(Self::new(path, sink, Some((hidden, target))))
    }

    /// Writes to standard output.
    pub fn stdout() -> Self {
        Self::new(Path::new("standard output"), Sink::Plain(Box::new(io::stdout())), None)
    }

    /// Fails now if [`create`](Self::create) would fail after a long job. Writes nothing.
    ///
    /// # Errors
    /// As for [`create`](Self::create).
    pub fn check(path: impl AsRef<Path>, inputs: &[&Path]) -> Result<()> {
        // Opening and closing a named pipe would end its reader.
        let is_device = fs::metadata(&path).is_ok_and(|found| !found.is_file() && !found.is_dir());
        if is_device { Ok(()) } else { Self::create(path, inputs).map(drop) }
    }

    /// Like [`check`](Self::check), for all the outputs of a job, of which no two may be one file.
    ///
    /// # Errors
    /// Also if two of them are.
    pub fn check_all(paths: &[&Path], inputs: &[&Path]) -> Result<()> {
        let mut targets = Vec::new();
        for path in paths {
            Self::check(path, inputs)?;
            let target = target_of(path).map_err(|failure| Error::io(path, failure))?;
            if targets.contains(&target) && target != Path::new("/dev/null") {
                return Err(Error::invalid(
                    path,
                    "this is named for two outputs; give each its own",
                ));
            }
            targets.push(target);
        }
        Ok(())
    }

    /// Writes `bytes` as the whole file at `path`, which the job has [checked](Self::check).
    ///
    /// # Errors
    /// As for [`create`](Self::create) and [`finish`](Self::finish).
    pub fn save(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
        let mut output = Self::create(path, &[])?;
        output.put(bytes)?;
        output.finish()
    }

    fn new(name: &Path, sink: Sink, pending: Option<(NamedTempFile, PathBuf)>) -> Self {
        Self { name: name.into(), writer: BufWriter::with_capacity(1 << 16, sink), pending }
    }

    /// What errors call this output.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Where the bytes are until [`finish`](Self::finish); none for a pipe or a device.
    pub fn hidden_path(&self) -> Option<&Path> {
        self.pending.as_ref().map(|(hidden, _)| hidden.path())
    }

    /// The hidden file itself, for a writer that must seek; none for a pipe, a device or gzip.
    pub fn seekable(&self) -> Option<&File> {
        let is_plain = matches!(self.writer.get_ref(), Sink::Plain(_));
        self.pending.as_ref().filter(|_| is_plain).map(|(hidden, _)| hidden.as_file())
    }

    /// Writes `bytes`.
    ///
    /// # Errors
    /// If the disk is full, or the pipe closed.
    #[inline]
    pub fn put(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.writer.write_all(bytes.as_ref()).map_err(|failure| Error::io(&self.name, failure))
    }

    /// Puts the file in place.
    ///
    /// # Errors
    /// If the disk is full, or the pipe closed.
    pub fn finish(self) -> Result<()> {
        self.complete(|hidden, target| hidden.persist(target))
    }

    /// Like [`finish`](Self::finish), but never replaces a file.
    ///
    /// # Errors
    /// Also if the file exists.
    pub fn finish_new(self) -> Result<()> {
        self.complete(|hidden, target| hidden.persist_noclobber(target))
    }

    fn complete(
        mut self,
        rename: impl FnOnce(NamedTempFile, &Path) -> Result<File, tempfile::PersistError>,
    ) -> Result<()> {
        let steps = || {
            self.writer.flush()?;
            if let Sink::Gzip(encoder) = self.writer.get_mut() {
                encoder.try_finish()?;
            }
            let Some((hidden, target)) = self.pending else { return Ok(()) };
            hidden.as_file().sync_all()?;
            rename(hidden, &target)?;
            // Makes the rename durable. Some systems cannot sync a folder, and the file is whole.
            let _ = File::open(target.parent().unwrap_or(&target)).map(|folder| folder.sync_all());
            Ok(())
        };
        steps().map_err(|failure| Error::io(&self.name, failure))
    }
}

/// The first of `STEM.unfinished.EXT`, `STEM.unfinished-2.EXT`, … beside `path` that is free.
pub fn unfinished_path(path: &Path) -> PathBuf {
    let candidate = |attempt: u32| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(if attempt > 1 {
            format!(".unfinished-{attempt}")
        } else {
            ".unfinished".into()
        });
        path.extension().into_iter().for_each(|extension| name.extend([".".as_ref(), extension]));
        path.with_file_name(name)
    };
    let free = (1..).map(candidate).find(|name| name.symlink_metadata().is_err());
    free.expect("a folder holds finitely many files")
}

/// The file that writing `path` replaces. Through a symbolic link, the link itself is kept.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| {
        let path = std::path::absolute(path)?;
        let folder = fs::canonicalize(path.parent().unwrap_or(&path))?;
        Ok(folder.join(path.file_name().unwrap_or_default()))
    })
}

fn is_read_from(output: &Path, input: &Path) -> bool {
    let input = match input {
        _ if is_standard_stream(input) => Handle::stdin(),
        // Any file of a folder is an input, but for a model that an earlier run left there.
        _ if input.is_dir() => {
            let paths = fs::canonicalize(output).ok().zip(fs::canonicalize(input).ok());
            let is_model = || {
                Input::open(output)
                    .is_ok_and(|mut file| file.peek(MAGIC.len()).is_ok_and(|start| start == MAGIC))
            };
            return paths.is_some_and(|(output, input)| output.starts_with(input)) && !is_model();
        }
        // Opening a named pipe would block, or take its data.
        _ if input.is_file() => Handle::from_path(input),
        _ => return false,
    };
    matches!((Handle::from_path(output), input), (Ok(output), Ok(input)) if output == input)
}

fn hidden_file_beside(target: &Path, existing: Option<fs::Metadata>) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    // Opened as any new file is, so that the umask decides who may read it.
    let open = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
    let hidden = tempfile::Builder::new().prefix(".parsimon-").make_in(folder, open)?;
    if let Some(existing) = existing {
        hidden.as_file().set_permissions(existing.permissions())?;
    }
    Ok(hidden)
}

impl Sink {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Plain(writer) => writer,
            Self::Gzip(writer) => writer,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.put(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(self.writer.flush().map_err(|failure| Error::io(&self.name, failure))?)
    }
}
