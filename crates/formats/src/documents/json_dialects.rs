//! What other programs write where JSON Lines is expected.

use std::io::{self, BufRead, BufReader, Read};

use crate::Input;

/// Follows JSON byte by byte, to tell what lies inside a string.
#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Outside,
    InString,
    AfterBackslash,
}

impl Place {
    #[inline]
    fn after(self, byte: u8) -> Self {
        match (self, byte) {
            (Self::Outside, b'"') | (Self::AfterBackslash, _) => Self::InString,
            (Self::InString, b'"') => Self::Outside,
            (Self::InString, b'\\') => Self::AfterBackslash,
            _ => self,
        }
    }
}

/// `record` without the two things that Python writes and JSON forbids: `NaN` and `Infinity`
/// become `null`, and half of a surrogate pair, as ends a shortened post, becomes U+FFFD.
pub(super) fn repaired(record: &str) -> String {
    let half = |text: &str| {
        let unit = u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()?;
        (0xd800..0xe000).contains(&unit).then_some(unit < 0xdc00)
    };
    let (mut place, mut rest, mut result) = (Place::Outside, record, String::new());
    while let Some(next) = rest.chars().next() {
        let non_number =
            ["NaN", "Infinity", "-Infinity"].into_iter().find(|name| rest.starts_with(name));
        let (length, written) = match (place, non_number, half(rest)) {
            (Place::Outside, Some(name), _) => (name.len(), "null"),
            (Place::InString, _, Some(true)) if half(&rest[6..]) == Some(false) => {
                (12, &rest[..12])
            }
            (Place::InString, _, Some(_)) => (6, "\u{fffd}"),
            _ => {
                place = place.after(rest.as_bytes()[0]);
                (next.len_utf8(), &rest[..next.len_utf8()])
            }
        };
        result.push_str(written);
        rest = &rest[length..];
    }
    result
}

/// Turns one JSON array into its items, a line each, as it is read.
///
/// An item keeps the number of the line that it starts on, unless several start on one.
pub(super) struct ArrayItems {
    input: BufReader<Input>,
    lines: io::Cursor<Vec<u8>>,
    place: Place,
    depth: usize,
    /// Line ends that were read, less those that were written.
    owed_lines: i64,
}

impl ArrayItems {
    pub(super) fn new(input: Input) -> Self {
        let input = BufReader::with_capacity(1 << 16, input);
        Self { input, lines: io::Cursor::default(), place: Place::Outside, depth: 0, owed_lines: 0 }
    }

    /// Converts some more of the input. False at its end.
    fn convert(&mut self) -> io::Result<bool> {
        let mut lines = std::mem::take(&mut self.lines).into_inner();
        lines.clear();
        let bytes = self.input.fill_buf()?;
        for &byte in bytes {
            let is_outside = self.place == Place::Outside;
            self.place = self.place.after(byte);
            self.owed_lines += i64::from(byte == b'\n');
            match (byte, self.depth) {
                _ if !is_outside => lines.push(byte),
                (b'\n' | b'\r' | b'\t' | b' ', _) => lines.push(b' '),
                (b'[', 0) => self.depth = 1,
                (b',' | b']', 1) => {
                    lines.push(b'\n');
                    self.owed_lines -= 1;
                    self.depth = usize::from(byte == b',');
                }
                (_, depth) => {
                    // A little at a time, so that a run of blank lines claims no memory.
                    let owed = if depth <= 1 { self.owed_lines.clamp(0, 1 << 12) } else { 0 };
                    lines.extend(std::iter::repeat_n(b'\n', owed as usize).chain([byte]));
                    self.owed_lines -= owed;
                    self.depth = (depth + usize::from(b"[{".contains(&byte)))
                        .saturating_sub(b"]}".contains(&byte).into());
                }
            }
        }
        let length = bytes.len();
        self.input.consume(length);
        self.lines = io::Cursor::new(lines);
        if length == 0 && self.depth > 0 {
            return Err(self.input.get_ref().error("the JSON array is cut short").into());
        }
        Ok(length > 0)
    }
}

impl Read for ArrayItems {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.lines.fill_buf()?.is_empty() && self.convert()? {}
        self.lines.read(buffer)
    }
}
