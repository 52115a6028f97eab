//! Telling the task from the labels.

use formats::labelled::{Format, Names};
use formats::quoted;
use prox::online::{MAX_CLASSES, Task};

use super::classes::number;

/// Whole numbers with at most this many values are classes, if each recurs.
const FEW_CLASSES: usize = 20;

/// The most different labels that are not numbers: sets of labels make many.
const MAX_SPELLINGS: usize = 1 << 22;

/// A label in a few bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Code {
    /// Its number in the census.
    Spelling(u32),
    /// Its value, once there are too many different numbers for them to be classes.
    Value(f64),
}

/// The different labels of a file, with how often and where first each occurs.
#[derive(Default)]
pub(super) struct Census {
    spellings: Names,
    counts: Vec<u64>,
    lines: Vec<u64>,
    uncounted: u64,
}

impl Census {
    #[inline]
    pub fn count(&mut self, label: &[u8], line: u64) -> Result<Code, String> {
        if let Some(spelling) = self.spellings.find(label) {
            self.counts[spelling as usize] += 1;
            return Ok(Code::Spelling(spelling));
        }
        if let (Some(value), true) = (number(label)?, self.spellings.len() > 2 * MAX_CLASSES) {
            self.uncounted += 1;
            return Ok(Code::Value(value));
        }
        if self.spellings.len() == MAX_SPELLINGS {
            return Err(format!("there may be at most {MAX_SPELLINGS} different labels"));
        }
        self.counts.push(1);
        self.lines.push(line);
        Ok(Code::Spelling(self.spellings.push(label)))
    }

    /// Each label with its first line, in the order of their codes.
    pub fn labels(&self) -> impl Iterator<Item = (&[u8], u64)> {
        self.spellings.iter().zip(self.lines.iter().copied())
    }

    /// Whether some numbers were too many to be given a code.
    pub fn has_overflowed(&self) -> bool {
        self.uncounted > 0
    }

    /// The task that the labels suggest.
    ///
    /// # Errors
    /// A line and a message, if a few words stand among numbers.
    pub fn task(&self, format: Format) -> Result<Task, (u64, String)> {
        let is_list = |label: &[u8]| format != Format::Table && label.contains(&b',');
        if self.spellings.iter().any(is_list) {
            return Ok(Task::MultiLabel);
        }
        let (mut values, mut words, mut first_word) = (Vec::new(), 0, None);
        for ((label, line), &count) in self.labels().zip(&self.counts) {
            match number(label) {
                Ok(Some(value)) => values.push((value, count)),
                _ if label.is_empty() => {}
                _ => (words, first_word) = (words + count, first_word.or(Some((label, line)))),
            }
        }
        let numbers = self.uncounted + values.iter().map(|&(_, count)| count).sum::<u64>();
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        let merge = |same: &[(f64, u64)]| (same[0].0, same.iter().map(|&(_, count)| count).sum());
        let values: Vec<_> = values.chunk_by(|a, b| a.0 == b.0).map(merge).collect();
        match first_word {
            Some((word, line)) if words == 1 && numbers > 1 || 20 * words < numbers => {
                Err((line, stray_label(word, "numbers")))
            }
            None if !are_classes(&values, numbers) => Ok(Task::Regression),
            _ => Ok(Task::Classification),
        }
    }

    /// Whether every label is a whole number.
    pub fn is_all_whole(&self) -> bool {
        self.spellings.iter().all(|label| label.is_empty() || is_whole(label))
    }
}

pub(super) fn is_whole(label: &[u8]) -> bool {
    matches!(number(label), Ok(Some(value)) if value.fract() == 0.0)
}

pub(super) fn stray_label(label: &[u8], others: &str) -> String {
    let label = quoted(label);
    format!("the label {label} stands among {others}; correct it, or give the --task")
}

/// Whether numbers, given in order with their counts, name classes.
fn are_classes(values: &[(f64, u64)], rows: u64) -> bool {
    let [(first, _), .., (last, _)] = *values else { return true };
    if !values.iter().all(|(value, _)| value.fract() == 0.0) {
        return false;
    }
    let counts = || values.iter().map(|&(_, count)| count);
    let (rarest, commonest) = (counts().min().unwrap_or(0), counts().max().unwrap_or(0));
    // Many classes are numbered from 0 or 1 without gaps, and have no thin tail as a count has.
    let is_numbering = (first == 0.0 || first == 1.0) && last - first + 1.0 == values.len() as f64;
    values.len() == 2
        || values.len() <= FEW_CLASSES && rows >= 3 * values.len() as u64
        || is_numbering && rarest >= 5 && commonest <= 5 * rarest
}
