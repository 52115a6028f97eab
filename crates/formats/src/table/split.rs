//! Splitting text into rows and cells.
//!
//! General CSV parsers accept a stray quote and swallow the rows after it without a word. Free
//! text is full of stray quotes, so this one tells them from the quotes that enclose a cell.

use memchr::{memchr, memchr_iter, memchr2};

/// Where a cell lies: in the text or, past its end, among the unescaped cells.
pub(super) type Span = (u32, u32);

pub(super) struct Splitter<'a> {
    /// Whole lines, each ended by LF.
    text: &'a str,
    separator: u8,
    /// Whether no more text will follow, so that an open quote will never close.
    is_all: bool,
    position: usize,
    line: u64,
    /// The cells in which `""` became `"`.
    unescaped: String,
    has_stray_quote: bool,
}

enum Quote {
    /// It encloses a cell: the closing quote's position, and that of the separator after it.
    Closed(usize, usize),
    /// It is part of the cell's text.
    Literal,
    /// More text is needed to tell.
    Open,
}

impl<'a> Splitter<'a> {
    pub(super) fn new(text: &'a str, separator: u8, line: u64, is_all: bool) -> Self {
        let unescaped = String::new();
        Self { text, separator, is_all, position: 0, line, unescaped, has_stray_quote: false }
    }

    pub(super) fn skip_to_line(&mut self, line: u64) {
        while self.line < line
            && let Some(length) = memchr(b'\n', &self.text.as_bytes()[self.position..])
        {
            self.position += length + 1;
            self.line += 1;
        }
    }

    /// Appends the cells of the next row that is not blank, and returns the line it starts on.
    /// Without a whole row, some cells may still have been appended. One cell more than
    /// [`MAX_COLUMNS`](super::MAX_COLUMNS) is the most that is kept.
    pub(super) fn next_row(&mut self, cells: &mut Vec<Span>) -> Option<u64> {
        let bytes = self.text.as_bytes();
        while *bytes.get(self.position)? == b'\n' {
            self.position += 1;
            self.line += 1;
        }
        let (mut start, mut inner_lines) = (self.position, 0);
        let most = cells.len() + super::MAX_COLUMNS;
        loop {
            cells.truncate(most);
            while bytes[start] == b' ' {
                start += 1;
            }
            let quote =
                if bytes[start] == b'"' { self.follow_quote(start) } else { Quote::Literal };
            let end = match quote {
                Quote::Open => return None,
                Quote::Closed(close, end) => {
                    inner_lines += memchr_iter(b'\n', &bytes[start..close]).count() as u64;
                    cells.push(self.unescape(start + 1, close));
                    end
                }
                Quote::Literal => {
                    let end = self.cell_end(start);
                    cells.push((start as u32, end as u32));
                    end
                }
            };
            start = end + 1;
            if bytes[end] == b'\n' {
                let line = self.line;
                (self.position, self.line) = (start, line + inner_lines + 1);
                return Some(line);
            }
        }
    }

    #[inline]
    fn cell_end(&self, start: usize) -> usize {
        // Most cells end before a vector search would have started.
        const SHORT: usize = 12;
        let rest = &self.text.as_bytes()[start..];
        let near =
            rest.iter().take(SHORT).position(|&byte| byte == self.separator || byte == b'\n');
        start + near.or_else(|| memchr2(self.separator, b'\n', rest)).expect("a line ends with LF")
    }

    fn follow_quote(&mut self, open: usize) -> Quote {
        let bytes = self.text.as_bytes();
        let mut quotes = memchr_iter(b'"', &bytes[open + 1..]).map(|at| open + 1 + at);
        let close = loop {
            match quotes.next() {
                Some(at) if bytes[at + 1] == b'"' => drop(quotes.next()),
                Some(at) => break at,
                None if self.is_all => break bytes.len() - 1,
                None => return Quote::Open,
            }
        };
        let end =
            bytes[close + 1..].iter().position(|&byte| byte != b' ').map(|gap| close + 1 + gap);
        let end = end.filter(|&end| bytes[end] == self.separator || bytes[end] == b'\n');
        match end {
            Some(end) if !self.encloses_tabbed_rows(open, close) => Quote::Closed(close, end),
            // Many programs write tab-separated text with no quoting at all.
            _ if self.separator == b'\t' || close < self.cell_end(open) => Quote::Literal,
            _ => {
                self.has_stray_quote = true;
                Quote::Literal
            }
        }
    }

    /// Whether two stray quotes stand on different lines that are each a whole row already.
    fn encloses_tabbed_rows(&self, open: usize, close: usize) -> bool {
        let bytes = self.text.as_bytes();
        if self.separator != b'\t' || memchr(b'\n', &bytes[open..close]).is_none() {
            return false;
        }
        let start = memchr::memrchr(b'\n', &bytes[..open]).map_or(0, |at| at + 1);
        let end = close + memchr(b'\n', &bytes[close..]).unwrap_or(0);
        let mut tabs = self.text[start..end].split('\n').map(|line| line.matches('\t').count());
        let first = tabs.next().unwrap_or(0);
        first > 0 && tabs.all(|count| count == first)
    }

    fn unescape(&mut self, start: usize, end: usize) -> Span {
        let cell = &self.text[start..end];
        if memchr(b'"', cell.as_bytes()).is_none() {
            return (start as u32, end as u32);
        }
        let start = self.text.len() + self.unescaped.len();
        let mut parts = cell.split("\"\"");
        self.unescaped.extend(parts.next());
        self.unescaped.extend(parts.flat_map(|part| ["\"", part]));
        (start as u32, (self.text.len() + self.unescaped.len()) as u32)
    }

    /// Whether a quote so far opened a cell and was not closed at that cell's end.
    pub(super) fn has_stray_quote(&self) -> bool {
        self.has_stray_quote
    }

    #[inline]
    pub(super) fn cell(&self, (start, end): Span) -> &str {
        match (start as usize).checked_sub(self.text.len()) {
            None => &self.text[start as usize..end as usize],
            Some(start) => &self.unescaped[start..end as usize - self.text.len()],
        }
    }

    /// The length of the text that was used, the next line's number, and the unescaped cells.
    pub(super) fn finish(self) -> (usize, u64, String) {
        (self.position, self.line, self.unescaped)
    }
}
