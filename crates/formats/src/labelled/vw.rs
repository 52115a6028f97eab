//! Vowpal Wabbit's text: `[label] [importance] [tag]|namespace[:scale] name[:value] … |…`.

use hashbrown::HashMap;

use super::number::{FINITE, any_value, find_gaps, value, window};
use super::{Examples, NamedRow, Names, Novelty};
use crate::{Block, Error, Result, quoted};

/// Reads Vowpal Wabbit's text. A feature is called `namespace^name`, or `name` outside a namespace.
///
/// Repeated features add up. Nothing is hashed, so no two features ever share a weight. Use one
/// parser with one set of [`Names`].
#[derive(Clone, Debug, Default)]
pub struct VwParser {
    namespaces: Names,
    /// The numbers of the features whose names fit in eight bytes, by name and namespace.
    short_names: HashMap<(u64, u32), u32>,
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
        let mut space = Namespace { name: b"", number: 0, scale: 1.0 };
        while let Some(&end) = gaps.split_off_first() {
            let end = end as usize;
            if end > start {
                match short_feature(bytes, start, end).and_then(|(key, value)| {
                    Some((*self.short_names.get(&(key, space.number))?, value))
                }) {
                    Some((number, value)) => self.row.add(number, value * space.scale),
                    None => self.read_word(&bytes[start..end], &mut space, names, novelty)?,
                }
            }
            start = start.max(end + 1);
            if bytes[end] == b'\n' {
                break;
            }
        }
        Ok(())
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
                    if name.len() <= 8 {
                        let mut key = [b' '; 8];
                        key[..name.len()].copy_from_slice(name);
                        self.short_names.insert((u64::from_le_bytes(key), space.number), number);
                    }
                }
            }
        }
        Ok(())
    }
}

/// The name, padded with spaces, and the value of a word whose name has at most eight bytes.
#[inline(always)]
fn short_feature(bytes: &[u8], start: usize, end: usize) -> Option<(u64, f32)> {
    const EACH: u64 = u64::MAX / 255;
    let word = window(bytes, start)?;
    let window = u64::from_le_bytes(*word.first_chunk()?);
    let others = window ^ (EACH * u64::from(b':'));
    let colons = others.wrapping_sub(EACH) & !others & (EACH * 0x80);
    let length = (colons.trailing_zeros() as usize / 8).min(end - start);
    let padding = u64::MAX.unbounded_shl(8 * length as u32);
    let key = window & !padding | (EACH * u64::from(b' ')) & padding;
    match word[length] {
        _ if start + length == end => Some((key, 1.0)),
        b':' => Some((key, value(word, length + 1, end - start)?)),
        _ => None,
    }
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
