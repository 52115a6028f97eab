//! Some documents, end to end in memory.

use std::borrow::Cow;

/// Documents with their ids and kept values, numbered from 0 within the chunk.
#[derive(Clone, Debug)]
pub struct Documents {
    /// For each document: its text, its id if it has one, and its kept values.
    strings: String,
    bounds: Vec<usize>,
    lines: Vec<u64>,
    has_ids: bool,
    kept: usize,
    earlier: u64,
}

impl Documents {
    /// Documents that have only their texts.
    pub fn from_texts(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut documents = Self::new(false, 0, 0);
        texts.into_iter().for_each(|text| documents.push(0, [text.as_ref()], []));
        documents
    }

    /// No documents yet. Each will have an id and this many kept values.
    pub fn with_ids(kept: usize) -> Self {
        Self::new(true, kept, 0)
    }

    pub(super) fn new(has_ids: bool, kept: usize, capacity: usize) -> Self {
        let strings = String::with_capacity(capacity);
        Self { strings, bounds: vec![0], lines: Vec::new(), has_ids, kept, earlier: 0 }
    }

    /// Adds a document from the parts of its text, and its id and kept values.
    pub fn push<'a>(
        &mut self,
        line: u64,
        text: impl IntoIterator<Item = &'a str>,
        fields: impl IntoIterator<Item = &'a str>,
    ) {
        let start = self.strings.len();
        for part in text {
            self.strings.extend((self.strings.len() > start).then_some('\n'));
            self.strings.push_str(part);
        }
        self.bounds.push(self.strings.len());
        for field in fields {
            self.strings.push_str(field);
            self.bounds.push(self.strings.len());
        }
        self.lines.push(line);
    }

    /// Adds the documents of `next`, a later chunk of the same input.
    pub fn append(&mut self, next: &Self) {
        let offset = self.strings.len();
        self.strings.push_str(&next.strings);
        self.bounds.extend(next.bounds[1..].iter().map(|bound| offset + bound));
        self.lines.extend(&next.lines);
    }

    /// Says how many documents come before these, for the ids that are places.
    #[must_use]
    pub fn after(self, earlier: u64) -> Self {
        Self { earlier, ..self }
    }

    /// The size of the texts and values.
    pub fn bytes(&self) -> usize {
        self.strings.len()
    }

    fn string(&self, document: usize, place: usize) -> &str {
        let at = document * (1 + usize::from(self.has_ids) + self.kept) + place;
        &self.strings[self.bounds[at]..self.bounds[at + 1]]
    }

    /// The number of documents.
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Whether there are no documents.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// A document's text.
    pub fn text(&self, document: usize) -> &str {
        self.string(document, 0)
    }

    /// Every document's text.
    pub fn texts(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|document| self.text(document))
    }

    /// A document's id as the input gives it, or else its place in the input, from 1.
    pub fn id(&self, document: usize) -> Cow<'_, str> {
        if self.has_ids {
            self.string(document, 1).into()
        } else {
            (self.earlier + document as u64 + 1).to_string().into()
        }
    }

    /// A document's values in the kept columns, in the order in which they were asked for.
    pub fn kept(&self, document: usize) -> impl ExactSizeIterator<Item = &str> {
        let first = 1 + usize::from(self.has_ids);
        (first..first + self.kept).map(move |place| self.string(document, place))
    }

    /// The line on which a document starts, from 1; 0 for a file in a folder.
    pub fn line(&self, document: usize) -> u64 {
        self.lines[document]
    }
}
