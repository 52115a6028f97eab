//! What a report needs of each training document, kept until there is a model to apply.

use formats::documents::Documents;
use formats::spill::{Order, Pass, Spill, Store};
use numerics::sparse::SparseRow;

use super::error::Result;

/// Enough of a document to recognise it by.
const EXCERPT_BYTES: usize = 400;

/// Less than the rows get, since notes are read once and in order.
const MEMORY_BUDGET: usize = 16 << 20;

/// A note's line, the start of its text, its id and its kept values.
type Note<'a> = (u64, &'a str, &'a str, Vec<&'a str>);

/// The start of `text`, with each run of white space as one space.
pub(super) fn excerpt(text: &str) -> String {
    let mut excerpt = String::new();
    for word in
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty())
    {
        excerpt.extend((!excerpt.is_empty()).then_some(' '));
        excerpt.push_str(&word[..word.floor_char_boundary(EXCERPT_BYTES + 4)]);
        if excerpt.len() > EXCERPT_BYTES {
            excerpt.truncate(excerpt.floor_char_boundary(EXCERPT_BYTES - '…'.len_utf8()));
            return excerpt + "…";
        }
    }
    excerpt
}

pub(super) struct NoteTaker(Spill);

impl NoteTaker {
    pub(super) fn new() -> Self {
        Self(Spill::with_budget(MEMORY_BUDGET))
    }

    pub(super) fn add(&mut self, documents: &Documents) -> Result<()> {
        for at in 0..documents.len() {
            let (excerpt, id) = (excerpt(documents.text(at)), documents.id(at));
            let note: Note<'_> = (documents.line(at), &excerpt, &id, documents.kept(at).collect());
            let bytes = bincode::serde::encode_to_vec(note, bincode::config::standard());
            self.0.push(SparseRow::default(), &bytes.expect("strings can be encoded"))?;
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Notes> {
        Ok(Notes(self.0.finish()?))
    }
}

/// A note for every document, in order.
#[derive(Clone, Debug)]
pub(super) struct Notes(Store);

pub(super) struct NoteReader(Pass);

impl Notes {
    pub(super) fn read(&self) -> NoteReader {
        NoteReader(self.0.pass(Order::Original))
    }
}

impl NoteReader {
    /// The next `count` documents, with excerpts for their texts.
    pub(super) fn take(&mut self, count: usize) -> Result<Documents> {
        let mut documents = None;
        for _ in 0..count {
            let (_, bytes) = self.0.next_row()?.expect("every document has a note");
            let decoded =
                bincode::serde::borrow_decode_from_slice(bytes, bincode::config::standard());
            let ((line, excerpt, id, kept), _): (Note<'_>, _) = decoded.expect("a note reads back");
            let documents = documents.get_or_insert_with(|| Documents::with_ids(kept.len()));
            documents.push(line, [excerpt], [id].into_iter().chain(kept));
        }
        Ok(documents.unwrap_or_else(|| Documents::with_ids(0)))
    }
}
