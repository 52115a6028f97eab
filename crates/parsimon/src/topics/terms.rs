//! A model's terms, and reading new documents in them.

use formats::documents::Documents;
use hashbrown::HashMap;
use numerics::sparse::SparseRows;
use serde::{Deserialize, Serialize};
use text::{Counter, Counts, Vocabulary};

use super::error::{Error, Result, unsuitable};
use super::source::{Content, Counted, Source, Texts};

/// In a [`Renumbering`], a term that the model lacks.
const UNSEEN: u32 = u32::MAX;

/// Where a model's terms came from, which decides what it can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Origin {
    Text,
    NamedCounts,
    /// Counts with no names. Each term is called by its id, and the first had this one.
    Numbered(u32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Terms {
    pub(super) vocabulary: Vocabulary,
    pub(super) origin: Origin,
    /// The columns that the training text came from.
    pub(super) text_columns: Vec<String>,
}

/// Some documents and their counts, row for row.
pub(super) struct Chunk {
    pub(super) documents: Documents,
    pub(super) counts: Counts,
}

impl Chunk {
    /// Documents with no text, which follow `earlier` others.
    pub(super) fn of_counts(counts: Counts, earlier: u64) -> Self {
        Self {
            documents: Documents::from_texts(counts.rows.iter().map(|_| "")).after(earlier),
            counts,
        }
    }
}

/// From a counted source's term numbers to a model's.
pub(super) struct Renumbering {
    /// None if the numbers agree.
    numbers: Option<Vec<u32>>,
    terms: usize,
}

impl Terms {
    pub(super) fn names(&self) -> &[String] {
        self.vocabulary.terms()
    }

    pub(super) fn check_reads_text(&self) -> Result<()> {
        if let Origin::Numbered(_) = self.origin {
            return unsuitable(
                "this model was trained on counts with no vocabulary, so it cannot read text; \
                 give it counts, or train it with --vocab",
            );
        }

        Ok(())
    }

    /// Matches terms by name where both sides have names, and otherwise by number.
    pub(super) fn renumbering(&self, counted: &Counted) -> Result<Renumbering> {
        let ours = self.names();
        let numbers = match (&counted.names, self.origin) {
            (None, Origin::Text) if counted.first_id.is_some() => {
                return unsuitable(
                    "this model was trained on text, so counts need the names of their terms: give --vocab",
                );
            }
            (None, _) | (_, Origin::Numbered(_)) => None,
            (Some(theirs), _) if ours.starts_with(theirs) => None,
            (Some(theirs), _) => {
                // Reversed, so that the first of equal names wins.
                let numbers =
                    ours.iter().enumerate().rev().map(|(number, name)| (name, number as u32));
                let numbers: HashMap<_, _> = numbers.collect();
                Some(
                    theirs
                        .iter()
                        .map(|name| numbers.get(name).copied().unwrap_or(UNSEEN))
                        .collect(),
                )
            }
        };
        Ok(Renumbering { numbers, terms: ours.len() })
    }

    /// The documents of `source`, counted in these terms.
    pub(super) fn read<'a>(
        &'a self,
        source: &'a mut Source,
    ) -> Result<impl Iterator<Item = Result<Chunk>> + 'a> {
        let is_stopped = || source.stop.as_ref().is_some_and(|stop| stop().is_break());
        let chunks = self.chunks(&mut source.content)?;
        Ok(chunks.map(move |chunk| if is_stopped() { Err(Error::Interrupted) } else { chunk }))
    }

    fn chunks<'a>(
        &'a self,
        content: &'a mut Content,
    ) -> Result<Box<dyn Iterator<Item = Result<Chunk>> + 'a>> {
        match content {
            Content::Text(texts) => {
                self.check_reads_text()?;
                let mut counter = self.vocabulary.counter();
                Ok(Box::new(std::iter::from_fn(move || {
                    count_round(texts, &mut counter).transpose()
                })))
            }
            Content::Counts(counted) => {
                let (renumbering, mut earlier) = (self.renumbering(counted)?, 0);
                Ok(Box::new(counted.chunks.by_ref().map(move |rows| {
                    let chunk = Chunk::of_counts(renumbering.apply(rows?), earlier);
                    earlier += chunk.documents.len() as u64;
                    Ok(chunk)
                })))
            }
        }
    }
}

fn count_round(texts: &mut Texts, counter: &mut Counter<'_>) -> Result<Option<Chunk>> {
    Ok(texts.next_round()?.map(|documents| {
        let counts = counter.count(&documents.texts().collect::<Vec<_>>());
        Chunk { documents, counts }
    }))
}

impl Renumbering {
    pub(super) fn apply(&self, rows: SparseRows) -> Counts {
        if self.numbers.is_none() && rows.columns() <= self.terms {
            return Counts::from(rows);
        }
        let mut counts = Counts::default();
        for row in rows.iter() {
            let mut unseen = 0.0;
            for (term, count) in row.iter() {
                let number =
                    self.numbers.as_ref().map_or(Some(&term), |numbers| numbers.get(term as usize));
                match number.filter(|&&number| (number as usize) < self.terms) {
                    Some(&number) => counts.rows.push_entry(number, count),
                    None => unseen += count,
                }
            }
            counts.rows.end_row_sorted();
            counts.unseen.push(unseen);
        }
        counts
    }
}
