//! LIBSVM and svmlight text: `label[,label…] [qid:N] index:value … [# comment]`.
//!
//! Indices are taken as written, from 0 to 2³² − 1, in any order. A line may lack its label or its
//! features. Blank lines and comments are skipped.

use std::cell::RefCell;

use numerics::sparse::SparseRow;

use super::Examples;
use super::number::{FINITE, any_value, digits_at, find_gaps, value, window};
use crate::{Block, Error, Result, quoted};

thread_local!(static GAPS: RefCell<Vec<u32>> = RefCell::default());

/// Reads the rows of one block. Each row's indices ascend.
///
/// # Errors
/// Naming the line, for a word that is not `index:value`, a value that is not finite, or an index
/// that is repeated or too large.
pub fn parse(block: &Block) -> Result<Examples> {
    GAPS.with_borrow_mut(|gaps| parse_words(block, find_gaps(block.bytes(), gaps)))
}

fn parse_words(block: &Block, gaps: &[u32]) -> Result<Examples> {
    let (bytes, mut examples) = (block.bytes(), Examples::new(block.file().clone()));
    examples.rows.reserve(gaps.len());
    let (mut indices, mut values) = (Vec::new(), Vec::new());
    let (mut next, mut line) = (0_usize, block.first_line());
    while next < gaps.len() {
        let fault = |message| Error::invalid(block.file(), message).at_line(line);
        let (mut row, mut count) = (Row { label: None, is_comment: false }, 0);
        loop {
            if count == indices.len() {
                indices.resize(2 * count + 256, 0);
                values.resize(2 * count + 256, 0.0);
            }
            let start = next.checked_sub(1).map_or(0, |previous| gaps[previous] as usize + 1);
            let (end, mut run) = (gaps[next] as usize, 0);
            if row.label.is_some() && !row.is_comment && start < end {
                run = short_pairs(
                    bytes,
                    start,
                    &gaps[next..],
                    &mut indices[count..],
                    &mut values[count..],
                );
            }
            if run == 0
                && start < end
                && let Some(pair) = row.read_word(&bytes[start..end]).map_err(fault)?
            {
                (indices[count], values[count]) = pair;
                count += 1;
            }
            (count, next) = (count + run, next + run.max(1));
            if bytes[gaps[next - 1] as usize] == b'\n' {
                break;
            }
        }
        if let Some(label) = row.label {
            let found = SparseRow { indices: &indices[..count], values: &values[..count] };
            if is_tidy(found) {
                examples.rows.push(found);
            } else {
                examples.rows.push_row(tidied(found.iter().collect()).map_err(fault)?);
            }
            examples.describe(label, b"", 1.0, line);
        }
        line += 1;
    }
    Ok(examples)
}

/// Reads words from `start` to the end of their line, for as long as they are of the usual kind: at
/// most eight digits, a colon and a finite number. Returns how many it read.
#[inline(never)]
fn short_pairs(
    bytes: &[u8],
    mut start: usize,
    ends: &[u32],
    indices: &mut [u32],
    values: &mut [f32],
) -> usize {
    let mut count = 0;
    for ((&end, index), found) in ends.iter().zip(indices).zip(values) {
        let Some(word) = window(bytes, start) else { break };
        let (number, digits) = digits_at(word, 0);
        if digits == 0 || word[digits] != b':' {
            break;
        }
        let Some(value) = value(word, digits + 1, end as usize - start) else { break };
        (*index, *found, count) = (number, value, count + 1);
        if bytes[end as usize] == b'\n' {
            break;
        }
        start = end as usize + 1;
    }
    count
}

/// Whether the indices ascend and no value is zero. Folds without an exit can use vectors.
#[inline]
fn is_tidy(row: SparseRow<'_>) -> bool {
    let later = row.indices.get(1..).unwrap_or_default();
    row.indices.iter().zip(later).fold(true, |so_far, (index, next)| so_far & (index < next))
        & row.values.iter().fold(true, |so_far, &value| so_far & (value != 0.0))
}

/// What is known of a line besides its features.
struct Row<'a> {
    label: Option<&'a [u8]>,
    is_comment: bool,
}

impl<'a> Row<'a> {
    /// Takes any word, and returns its feature if it is one.
    #[inline]
    fn read_word(&mut self, word: &'a [u8]) -> Result<Option<(u32, f32)>, String> {
        if let (None, [b'+' | b'-' | b'0'..=b'9', b'0'..=b'9'] | [b'0'..=b'9'], false) =
            (self.label, word, self.is_comment)
        {
            self.label = Some(word);
            return Ok(None);
        }
        self.read_rare_word(word)
    }

    #[inline(never)]
    fn read_rare_word(&mut self, word: &'a [u8]) -> Result<Option<(u32, f32)>, String> {
        let comment = word.iter().position(|&byte| byte == b'#');
        let was_comment = self.is_comment;
        self.is_comment |= comment.is_some();
        let word = &word[..comment.unwrap_or(word.len())];
        if was_comment || word.is_empty() {
            return Ok(None);
        }
        let halves =
            word.iter().position(|&byte| byte == b':').map(|at| (&word[..at], &word[at + 1..]));
        let is_index = |text: &[u8]| !text.is_empty() && text.iter().all(u8::is_ascii_digit);
        match (self.label, halves) {
            (None, None) => self.label = Some(word),
            (_, Some((b"qid", _))) => self.label = self.label.or(Some(b"")),
            (_, Some((index, number))) if is_index(index) => {
                self.label = self.label.or(Some(b""));
                let index = str::from_utf8(index).ok().and_then(|index| index.parse().ok());
                let index = index.ok_or_else(|| {
                    format!("the index in {} is above {}", quoted(word), u32::MAX)
                })?;
                let value = any_value(number)
                    .ok_or_else(|| format!("the value in {} is not {FINITE}", quoted(word)))?;
                return Ok(Some((index, value)));
            }
            _ => return Err(format!("expected index:value, found {}", quoted(word))),
        }
        Ok(None)
    }
}

/// Sorts a row, and leaves out its zeros.
#[cold]
fn tidied(mut entries: Vec<(u32, f32)>) -> Result<Vec<(u32, f32)>, String> {
    entries.sort_unstable_by_key(|&(index, _)| index);
    if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(format!("the index {} occurs twice", pair[0].0));
    }
    entries.retain(|&(_, value)| value != 0.0);
    Ok(entries)
}
