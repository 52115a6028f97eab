//! Vowpal Wabbit's text: `[label] [importance] [tag]|namespace[:scale] name[:value] … |…`.

use numerics::short_words::{Key, ShortWords};

use super::number::{FINITE, any_value, find_gaps, value, window};
use super::{Examples, NamedRow, Names, Novelty};
use crate::{Block, Error, Result, quoted};

/// The longest name that a [`Key`] holds.
const SHORT: usize = 14;

/// The most words that are looked up together, so that their waits for memory overlap.
const BATCH: usize = 64;

/// A word whose name is short.
#[derive(Clone, Copy, Debug, Default)]
struct Short {
    key: Key,
    home: usize,
    value: f32,
}

/// Reads Vowpal Wabbit's text. A feature is called `namespace^name`, or `name` outside a namespace.
///
/// Repeated features add up. Nothing is hashed, so no two features ever share a weight. Use one
/// parser with one set of [`Names`].
#[derive(Clone, Debug, Default)]
pub struct VwParser {
    namespaces: Names,
    short_names: ShortWords,
    batch: Vec<Short>,
    row: NamedRow,
    full_name: Vec<u8>,
    gaps: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Namespace<'a> {
    name: &'a [u8],
    number: u32,
    scale: f32,
}

impl VwParser {
    /// Reads the rows of one block. The features of an unlabelled row are never added to `names`.
    ///
    /// # Errors
    /// Naming the line, if it has no `|`, or a number in it is not one.
    pub fn parse(
        &mut self,
        block: &Block,
        names: &mut Names,
        novelty: Novelty,
    ) -> Result<Examples> {
        let (mut examples, mut gaps) =
            (Examples::new(block.file().clone()), std::mem::take(&mut self.gaps));
        let mut rest = find_gaps(block.bytes(), &mut gaps);
        examples.rows.reserve(rest.len());
        let mut start = 0;
        for line in block.lines() {
            let end = start + line.bytes.len();
            if !line.is_blank() && !line.bytes.starts_with(b"#") {
                let mut read = || {
                    let bar = memchr::memchr(b'|', line.bytes)
                        .ok_or("a row needs a | before its features")?;
                    let (label, weight, tag) = head(&line.bytes[..bar])?;
                    let novelty = if label.is_empty() { Novelty::Skip } else { novelty };
                    self.read_features(block.bytes(), start + bar, &mut rest, names, novelty)?;
                    examples.describe(label, tag, weight, line.number);
                    self.row.finish(&mut examples.rows)
                };
                read()
                    .map_err(|message| Error::invalid(line.file, message).at_line(line.number))?;
            }
            while rest.first().is_some_and(|&gap| gap as usize <= end) {
                rest = &rest[1..];
            }
            start = end + 1;
        }
        self.gaps = gaps;
        Ok(examples)
    }

    /// Reads from the bar at `start` to the end of its line, and moves `gaps` past them.
    fn read_features(
        &mut self,
        bytes: &[u8],
        mut start: usize,
        gaps: &mut &[u32],
        names: &mut Names,
        novelty: Novelty,
    ) -> Result<(), String> {
        let mut space = Namespace { name: b"", number: u32::MAX, scale: 1.0 };
        while gaps.first().is_some_and(|&gap| (gap as usize) < start) {
            *gaps = &gaps[1..];
        }
        loop {
            let taken = self.take_short(bytes, start, gaps, space.number);
            let mut done = 0;
            while done < taken.max(1) {
                let (word, number) = (self.batch[done], space.number);
                match (done < taken).then(|| self.short_names.get(word.key, word.home)).flatten() {
                    Some(number) => self.row.add(number, word.value * space.scale),
                    None => {
                        let first = done.checked_sub(1).map_or(start, |at| gaps[at] as usize + 1);
                        let word = &bytes[first..gaps[done] as usize];
                        self.read_word(word, &mut space, names, novelty)?;
                    }
                }
                done += 1;
                // The keys that are left belong to the namespace that has just ended.
                if space.number != number {
                    break;
                }
            }
            (start, *gaps) = (gaps[done - 1] as usize + 1, &gaps[done..]);
            if bytes[start - 1] == b'\n' {
                return Ok(());
            }
        }
    }

    /// Fills the batch with words from `start` to the end of their line, for as long as they are
    /// features with short names. Returns their number.
    #[inline(never)]
    fn take_short(&mut self, bytes: &[u8], mut start: usize, ends: &[u32], space: u32) -> usize {
        self.batch.resize(BATCH, Short::default());
        let mut count = 0;
        for (&end, word) in ends.iter().zip(&mut self.batch) {
            let Some((key, value)) = short_feature(bytes, start, end as usize, space) else {
                break;
            };
            *word = Short { key, home: self.short_names.home(key), value };
            (count, start) = (count + 1, end as usize + 1);
            if bytes[end as usize] == b'\n' {
                break;
            }
        }
        count
    }

    /// Reads any word: a feature, a namespace, or several joined by bars.
    fn read_word<'a>(
        &mut self,
        word: &'a [u8],
        space: &mut Namespace<'a>,
        names: &mut Names,
        novelty: Novelty,
    ) -> Result<(), String> {
        for (at, part) in word.split(|&byte| byte == b'|').enumerate() {
            let (name, value) = match part.iter().position(|&byte| byte == b':') {
                None => (part, 1.0),
                Some(colon) => {
                    let fault = || format!("the value in {} is not {FINITE}", quoted(part));
                    (&part[..colon], any_value(&part[colon + 1..]).ok_or_else(fault)?)
                }
            };
            if at > 0 {
                *space = Namespace { name, number: self.namespaces.add(name), scale: value };
            } else if name.is_empty() && !part.is_empty() {
                return Err(format!("the feature {} has no name", quoted(part)));
            } else if !name.is_empty() {
                self.full_name.clear();
                self.full_name.extend_from_slice(space.name);
                self.full_name.extend((!space.name.is_empty()).then_some(b'^'));
                self.full_name.extend_from_slice(name);
                if let Some(number) = names.number(&self.full_name, novelty)? {
                    self.row.add(number, value * space.scale);
                    let start = std::array::from_fn(|at| *name.get(at).unwrap_or(&0));
                    if let Some(key) = key(u128::from_le_bytes(start), name.len(), space.number) {
                        self.short_names.get_or_insert(key, number);
                    }
                }
            }
        }
        Ok(())
    }
}

/// The first `length` bytes of `start`, then the namespace's number. No name holds a space, so
/// spaces can stand for the padding.
#[inline(always)]
fn key(start: u128, length: usize, space: u32) -> Option<Key> {
    let space = u16::try_from(space).ok().filter(|_| length <= SHORT)?;
    let name = (start ^ u128::from_le_bytes([b' '; 16])) & !(u128::MAX << (8 * length));
    Some((name | u128::from(space) << (8 * SHORT)).to_le_bytes())
}

#[inline(always)]
fn short_feature(bytes: &[u8], start: usize, end: usize, space: u32) -> Option<(Key, f32)> {
    let word = window(bytes, start).filter(|word| word[0] != b'|' && start < end)?;
    let first = u128::from_le_bytes(*word.first_chunk()?);
    let colon = |half: u64| {
        const EACH: u64 = u64::MAX / 255;
        let others = half ^ (EACH * u64::from(b':'));
        u128::from(others.wrapping_sub(EACH) & !others & (EACH * 0x80))
    };
    let colons = colon(first as u64) | colon((first >> 64) as u64) << 64;
    let length = (colons.trailing_zeros() as usize / 8).min(end - start);
    let key = key(first, length, space)?;
    Some((key, if start + length == end { 1.0 } else { value(word, length + 1, end - start)? }))
}

/// The label, importance and tag. The last word is the tag if it touches the bar or has a leading
/// apostrophe; a lone number that touches the bar is taken for the label that it looks like.
fn head(text: &[u8]) -> Result<(&[u8], f32, &[u8]), String> {
    let mut words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let mut tag: &[u8] = b"";
    if let Some(last) = words.clone().next_back() {
        let is_lone_number = || text.trim_ascii_start() == last && any_value(last).is_some();
        if last[0] == b'\'' || text.ends_with(last) && !is_lone_number() {
            tag = last.strip_prefix(b"'").unwrap_or(last);
            words.next_back();
        }
    }
    let label = words.next().unwrap_or_default();
    let weight = words.next().map_or(Ok(1.0), |word| {
        let weight = any_value(word).filter(|&weight| weight >= 0.0);
        weight.ok_or_else(|| {
            format!("the importance {} is not a number from 0 up; start a tag with '", quoted(word))
        })
    })?;
    if label.contains(&b':') {
        return Err(format!(
            "{} is a label with a cost, and only plain labels are read",
            quoted(label)
        ));
    }
    match words.next() {
        Some(word) if any_value(word) != Some(0.0) || words.next().is_some() => Err(format!(
            "only a label, an importance and a tag may come before the |, not {}",
            quoted(word)
        )),
        _ => Ok((label, weight, tag)),
    }
}
