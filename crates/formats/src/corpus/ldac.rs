//! LDA-C: for each document, its number of entries and then `term:count` for each.
//!
//! As in Blei's program, line breaks carry no meaning: a bare number starts a document.

use std::io::{self, Write};

use numerics::sparse::SparseRows;

use super::scan::{Scanner, is_space};
use super::{MAX_TERMS, Options};
use crate::{Block, Result};

pub(super) struct Parser<B> {
    blocks: B,
    options: Options,
    /// The entries so far of the last document, which the next block may continue.
    open: Option<SparseRows>,
    /// How many more entries it may have. gensim can announce more than it writes.
    room: u64,
}

impl<B> Parser<B> {
    pub(super) fn new(blocks: B, options: Options) -> Self {
        Self { blocks, options, open: None, room: 0 }
    }

    fn parse(&mut self, block: &Block) -> Result<SparseRows> {
        let mut is_open = self.open.is_some();
        let mut rows = self.open.take().unwrap_or_default();
        let first = u64::from(self.options.first_ldac_id);
        let terms = self.options.terms.unwrap_or(MAX_TERMS) as u64;
        let (mut scanner, mut room) = (Scanner::new(block), self.room);
        while scanner.next_word() {
            let number = scanner.whole().ok_or_else(|| scanner.expected("term:count"))?;
            if scanner.eat(b':') {
                if number.wrapping_sub(first) >= terms {
                    return Err(scanner.error(self.bad_term(number)));
                }
                if room == 0 {
                    return Err(scanner.error("there are more entries than the first number says"));
                }
                rows.push_entry((number - first) as u32, scanner.count()?);
                room -= 1;
            } else if is_space(scanner.byte()) && (room == 0 || scanner.starts_line()) {
                if std::mem::replace(&mut is_open, true) {
                    rows.end_row_sorted();
                }
                room = number;
            } else {
                return Err(scanner.expected("term:count"));
            }
        }
        if room > 0 && block.lacked_line_end() {
            return Err(block.error_at(block.bytes().len() - 1, "the file is cut short here"));
        }
        self.room = room;
        if is_open && room > 0 {
            self.open = Some(rows.split_off_unfinished());
        } else if is_open {
            rows.end_row_sorted();
        }
        Ok(rows)
    }

    #[cold]
    fn bad_term(&self, id: u64) -> String {
        match self.options.terms {
            _ if id < self.options.first_ldac_id.into() => {
                format!("term {id} is below the first id")
            }
            Some(terms) if id == terms as u64 => format!(
                "term {id} is just past the vocabulary of {terms} terms; if this file counts its \
                 terms from 1, say so with --first-id 1"
            ),
            Some(terms) => format!("term {id} is past the vocabulary of {terms} terms"),
            None => format!("term {id} is past the limit of {MAX_TERMS} terms"),
        }
    }
}

impl<B: Iterator<Item = Result<Block>>> Iterator for Parser<B> {
    type Item = Result<SparseRows>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(block) = self.blocks.next() {
            return Some(block.and_then(|block| self.parse(&block)));
        }
        let mut last = self.open.take()?;
        last.end_row_sorted();
        Some(Ok(last))
    }
}

/// Writes `documents` in LDA-C form. Call it again to write more.
///
/// # Errors
/// If writing fails.
pub fn write_ldac(output: &mut impl Write, documents: &SparseRows) -> io::Result<()> {
    let (mut line, mut digits) = (Vec::new(), itoa::Buffer::new());
    for document in documents.iter() {
        line.clear();
        line.extend(digits.format(document.len()).bytes());
        for (term, count) in document.iter() {
            line.push(b' ');
            line.extend(digits.format(term).bytes());
            line.push(b':');
            if count == count as u32 as f32 {
                line.extend(digits.format(count as u32).bytes());
            } else {
                write!(line, "{count}")?;
            }
        }
        line.push(b'\n');
        output.write_all(&line)?;
    }
    Ok(())
}
