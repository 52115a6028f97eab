//! From a source to a vocabulary and counts, in one reading.

use std::ops::ControlFlow;
use std::path::PathBuf;

use formats::spill::{Batch, Order, Spill, Store};
use formats::{map_in_order, memory};
use hashbrown::HashSet;
use numerics::sparse::SparseRow;
use text::{Counts, Lexicon, Replay, Splitting, Vocabulary};

use super::corpus::{CHUNK_DOCUMENTS, Collector};
use super::error::{Error, Result, unsuitable};
use super::notes::NoteTaker;
use super::source::{Counted, Texts};
use super::terms::{Origin, Terms};
use super::{Observer, Progress};

/// About what a term takes: its name, and its row in the smallest model.
const TERM_BYTES: u64 = 256;

/// What the terms start from.
#[derive(Clone, Copy)]
pub(super) enum Start<'a> {
    Settings(&'a text::Settings),
    Terms(&'a Terms),
}

fn report(observer: Observer<'_>, documents: u64) -> Result<()> {
    match observer(Progress::Reading { documents }) {
        ControlFlow::Continue(()) => Ok(()),
        ControlFlow::Break(()) => Err(Error::Interrupted),
    }
}

/// Scanned texts, each document's tokens being the payload of an empty row.
struct Scanned(Store);

impl Replay for Scanned {
    type Error = Error;

    fn replay(&self, mut visit: impl FnMut(&[u32])) -> Result<()> {
        let mut pass = self.0.pass(Order::Original);
        while let Some((_, payload)) = pass.next_row()? {
            visit(&tokens_of(payload));
        }
        Ok(())
    }
}

/// Payloads of whole tokens stay aligned under any usual allocator, and then nothing is copied.
fn tokens_of(payload: &[u8]) -> std::borrow::Cow<'_, [u32]> {
    let copied = || payload.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
    bytemuck::try_cast_slice(payload).map_or_else(|_| copied(), Into::into)
}

pub(super) fn count_texts(
    texts: &mut Texts,
    start: Start<'_>,
    mut notes: Option<&mut NoteTaker>,
    collector: &mut Collector,
    observer: Observer<'_>,
) -> Result<Terms> {
    let splitting = match start {
        Start::Settings(settings) => texts.splitting.unwrap_or(settings.splitting),
        Start::Terms(terms) => {
            terms.check_reads_text().map(|()| terms.vocabulary.settings().splitting)?
        }
    };
    let (mut lexicon, mut scanned, mut documents) = (Lexicon::new(splitting), Spill::new(), 0);
    while let Some(round) = texts.next_round()? {
        for tokens in
            lexicon.scan(&round.texts().collect::<Vec<_>>()).iter().flat_map(text::Sequences::iter)
        {
            scanned.push(SparseRow::default(), bytemuck::cast_slice(tokens))?;
        }
        notes.as_mut().map(|notes| notes.add(&round)).transpose()?;
        documents += round.len() as u64;
        report(observer, documents)?;
    }
    let scanned = Scanned(scanned.finish()?);
    let terms = match start {
        Start::Settings(settings) => {
            let vocabulary = Vocabulary::learn(settings, &lexicon, &scanned)?;
            Terms { vocabulary, origin: Origin::Text, text_columns: Vec::new() }
        }
        Start::Terms(terms) => {
            let mut terms = terms.clone();
            terms.vocabulary.admit(&lexicon, &scanned)?;
            terms
        }
    };
    let (counter, mut pass) =
        (terms.vocabulary.counter_of(lexicon), scanned.0.pass(Order::Original));
    let batches = std::iter::from_fn(|| {
        let mut batch = Batch::default();
        pass.next_batch(CHUNK_DOCUMENTS, &mut batch).map(|any| any.then_some(batch)).transpose()
    });
    let count = |batch: Batch| {
        let sequences: Vec<_> = batch.iter().map(|(_, payload)| tokens_of(payload)).collect();
        counter.count_sequences(sequences.iter().map(AsRef::as_ref))
    };
    for counts in map_in_order(batches, |batch| batch.map(count)) {
        collector.add(&counts?)?;
        report(observer, documents)?;
    }
    Ok(terms)
}

pub(super) fn collect_counts(
    counted: &mut Counted,
    start: Start<'_>,
    collector: &mut Collector,
    observer: Observer<'_>,
) -> Result<Terms> {
    if matches!(start, Start::Settings(settings) if *settings != text::Settings::default()) {
        return unsuitable(
            "the options for words, languages and the vocabulary are for raw text, and these documents are already counted",
        );
    }
    let mut width = counted.terms;
    for rows in &mut counted.chunks {
        let rows = rows?;
        width = width.max(rows.columns());
        collector.add(&Counts::from(rows))?;
        report(observer, collector.size.documents)?;
    }
    if let Some(names) = counted.names.as_ref().filter(|names| names.len() < width) {
        return unsuitable(format!(
            "the counts have {width} terms, but only {} are named",
            names.len()
        ));
    }
    if !memory::can_have(TERM_BYTES * width as u64) {
        return unsuitable(format!(
            "the terms are numbered up to {width}, too many for this machine's memory; number them without gaps"
        ));
    }
    let mut terms = match start {
        Start::Terms(terms) => terms.clone(),
        Start::Settings(_) => {
            let origin = if counted.names.is_some() {
                Origin::NamedCounts
            } else {
                Origin::Numbered(counted.first_id.unwrap_or(0))
            };
            let vocabulary =
                Vocabulary::from_terms(counted.names.take().unwrap_or_default(), Splitting::Words);
            Terms { vocabulary, origin, text_columns: Vec::new() }
        }
    };
    match (terms.origin, start) {
        (Origin::Numbered(first), _) => {
            let numbers = terms.names().len()..width;
            terms.vocabulary.push_terms(numbers.map(|term| (term + first as usize).to_string()));
        }
        (_, Start::Terms(_)) => renumber(counted, &mut terms, collector)?,
        (_, Start::Settings(_)) => {}
    }
    Ok(terms)
}

/// Admits the frequent new names among the collected counts, and renumbers those to match.
fn renumber(counted: &Counted, terms: &mut Terms, collector: &mut Collector) -> Result<()> {
    let as_read = std::mem::take(collector).finish(terms.clone(), PathBuf::new())?;
    if let Some(names) = &counted.names {
        let mut frequencies = vec![0; names.len()];
        for rows in as_read.batches(CHUNK_DOCUMENTS) {
            rows?.entries().indices.iter().for_each(|&term| frequencies[term as usize] += 1);
        }
        let least = terms.vocabulary.min_documents(as_read.size.documents_with_words());
        let mut known: HashSet<_> =
            as_read.terms.names().iter().chain(as_read.vocabulary().stop_words()).collect();
        let new = names
            .iter()
            .zip(frequencies)
            .filter(|&(name, frequency)| frequency >= least && known.insert(name));
        terms.vocabulary.push_terms(new.map(|(name, _)| name.clone()));
    }
    let renumbering = terms.renumbering(counted)?;
    as_read.for_each_chunk(|chunk| collector.add(&renumbering.apply(chunk.counts.rows)))
}
