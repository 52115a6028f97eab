//! The files that name a counted corpus's terms.

use std::path::{Path, PathBuf};

use super::MAX_TERMS;
use crate::{Error, Input, Lines, Result};

/// What gensim writes for an id that has no term.
const NO_TERM: &str = "---";

/// Reads a vocabulary: a term a line, or gensim's `Dictionary.save_as_text`, whose lines are
/// `id`, `term` and document frequency between tabs, in any order.
///
/// # Errors
/// If reading fails, there are no terms, or a blank line leaves their numbers in doubt.
pub fn read_vocabulary(input: Input) -> Result<Vec<String>> {
    let mut lines = Lines::new(input);
    let (mut terms, mut blank_line) = (Vec::<String>::new(), None);
    while let Some(line) = lines.next_line()? {
        match (line.text()?.trim(), blank_line) {
            ("", _) => blank_line = blank_line.or(Some(line.number)),
            (_, Some(blank)) => {
                let message = "a blank line leaves the numbers of the terms below it in doubt; \
                               remove it, or write --- for a term with no name";
                return Err(Error::invalid(line.file, message).at_line(blank));
            }
            _ if terms.len() == MAX_TERMS => {
                return Err(line.error(format_args!("the limit is {MAX_TERMS} terms")));
            }
            (term, None) => terms.push(term.into()),
        }
    }
    match &terms[..] {
        [] => Err(Error::invalid(lines.name(), "the vocabulary is empty")),
        [first, ..] if numbered(first).is_some() => in_id_order(&terms, 1, lines.name()),
        [count, second, ..] if count.parse::<u64>().is_ok() && numbered(second).is_some() => {
            in_id_order(&terms[1..], 2, lines.name())
        }
        _ => Ok(terms),
    }
}

fn numbered(line: &str) -> Option<(usize, &str)> {
    let (id, rest) = line.split_once('\t')?;
    let (term, frequency) = rest.rsplit_once('\t')?;
    frequency.parse::<u64>().ok().and(id.parse().ok()).map(|id| (id, term))
}

fn in_id_order(lines: &[String], first_line: u64, file: &Path) -> Result<Vec<String>> {
    // Leaves room for gaps, without letting one id claim the memory for millions of terms.
    let limit = MAX_TERMS.min(100_000 + 100 * lines.len());
    let mut terms = Vec::new();
    for (line, number) in lines.iter().zip(first_line..) {
        let fault = |message: &str| Error::invalid(file, message).at_line(number);
        let expected = "expected an id, a term and a frequency, between tabs";
        let (id, term) = numbered(line).ok_or_else(|| fault(expected))?;
        if id >= limit {
            return Err(fault("this id is too large for a vocabulary of this length"));
        }
        terms.resize(terms.len().max(id + 1), None);
        if terms[id].replace(term).is_some() {
            return Err(fault("an earlier line has the same id"));
        }
    }
    Ok(terms.into_iter().map(|term| term.unwrap_or(NO_TERM).into()).collect())
}

/// The vocabulary that lies beside `corpus` under a customary name: `CORPUS.vocab`,
/// `vocab.X.txt` for `docword.X.txt`, or `vocab.txt`.
pub fn find_vocabulary(corpus: &Path) -> Option<PathBuf> {
    let name = corpus.file_name()?.to_str().filter(|_| corpus.is_file())?;
    let unzipped = name.strip_suffix(".gz").unwrap_or(name);
    let uci = unzipped.strip_prefix("docword.").map(|rest| format!("vocab.{rest}"));
    let names = [format!("{name}.vocab"), format!("{unzipped}.vocab")].into_iter().chain(uci);
    let names = names.chain(["vocab.txt".into()]).flat_map(|name| [name.clone(), name + ".gz"]);
    names.map(|name| corpus.with_file_name(name)).find(|path| path.is_file())
}
