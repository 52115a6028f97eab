//! The headers of UCI and Matrix Market files.

use std::path::Path;
use std::sync::Arc;

use super::{Format, MAX_TERMS};
use crate::{Error, Line, Lines, Result, quoted};

/// The sizes that a file claims.
pub(super) struct Header {
    pub(super) file: Arc<Path>,
    pub(super) documents: u64,
    pub(super) terms: usize,
    pub(super) entries: u64,
    /// False for a `pattern` matrix, whose every count is 1.
    pub(super) has_counts: bool,
}

impl Header {
    pub(super) fn read(
        lines: &mut Lines,
        format: Format,
        vocabulary: Option<usize>,
    ) -> Result<Self> {
        let file = lines.name().clone();
        let (mut sizes, mut has_counts, mut last_line) = (Vec::new(), true, 0);
        while sizes.len() < 3 {
            let line = lines.next_line()?;
            let line = line.ok_or_else(|| Error::invalid(&file, "the header is cut short"))?;
            last_line = line.number;
            let text = line.bytes.trim_ascii().to_ascii_lowercase();
            if format == Format::MatrixMarket && text.starts_with(b"%") {
                if text.starts_with(b"%%matrixmarket") {
                    has_counts = banner_has_counts(&line)?;
                }
                continue;
            }
            for word in line.text()?.split_whitespace().take(4) {
                let expected = "the numbers of documents, terms and entries";
                let wrong =
                    || line.error(format_args!("expected {expected}, found {}", quoted(word)));
                sizes.push(word.parse::<u64>().ok().filter(|_| sizes.len() < 3).ok_or_else(wrong)?);
            }
        }
        let (documents, terms, entries) = (sizes[0], sizes[1], sizes[2]);
        let fault = match vocabulary {
            _ if documents > u32::MAX.into() => {
                format!("{documents} documents are past the limit of {}", u32::MAX)
            }
            _ if terms > MAX_TERMS as u64 => {
                format!("{terms} terms are past the limit of {MAX_TERMS}")
            }
            // A cell may be listed more than once, as SciPy lists one for each token.
            _ if entries >> 16 > documents * terms => {
                format!("{entries} entries cannot fit {documents} documents of {terms} terms")
            }
            Some(words) if terms > words as u64 && documents == words as u64 => format!(
                "the matrix has a row for each of the {words} terms; transpose it, so that \
                 documents are its rows"
            ),
            Some(words) if terms > words as u64 => {
                format!("the corpus has {terms} terms, but its vocabulary only {words}")
            }
            _ => return Ok(Self { file, documents, terms: terms as usize, entries, has_counts }),
        };
        Err(Error::invalid(&file, fault).at_line(last_line))
    }
}

fn banner_has_counts(banner: &Line<'_>) -> Result<bool> {
    let text = banner.text()?.to_lowercase();
    match text.split_whitespace().skip(1).collect::<Vec<_>>()[..] {
        ["matrix", "coordinate", "real" | "integer" | "unsigned-integer", "general"] => Ok(true),
        ["matrix", "coordinate", "pattern", "general"] => Ok(false),
        _ => {
            Err(banner.error("a corpus is a \"matrix coordinate real general\", or an integer one"))
        }
    }
}
