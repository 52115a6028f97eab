//! A model as one HTML page that needs no network.

mod map;
mod relevance;

use std::path::Path;

use askama::Template;
use eval::topics::Coherence;
use plot::{Axis, Figure, Panel, Series};
use serde::Serialize;

use super::error::Result;
use super::evaluate::TOP_WORDS;
use super::notes::excerpt;
use super::{Corpus, GroupBy, Grouping, Groups, Inferred, Model, Size, Source, Summary};

/// The typical documents shown for a topic.
const TYPICAL: usize = 5;

/// A document's share of a topic is discounted as if it had this many more words of other
/// topics, so that a three-word document is not the most typical.
const DOUBT_WORDS: f64 = 20.0;

/// A chart of more named groups would be unreadable; the largest are shown.
const MAX_NAMED_GROUPS: usize = 40;

/// The most groups times topics that go into the page.
const MAX_GROUP_CELLS: usize = 500_000;

/// A report being put together from a model and, if there are any, documents.
///
/// It quotes the documents that are most typical of each topic.
pub struct Report<'a> {
    model: &'a Model,
    title: String,
    size: Size,
    coherence: Coherence,
    typical: Vec<Vec<Typical>>,
    grouping: Option<Grouping>,
}

#[derive(Clone, Serialize)]
struct Typical {
    id: String,
    text: String,
    share: f32,
    #[serde(skip)]
    score: f64,
}

impl<'a> Report<'a> {
    /// Starts a report about the documents called `name`, charting them `by` a column if given.
    pub fn new(model: &'a Model, name: &Path, by: Option<GroupBy>) -> Self {
        Self {
            model,
            title: name.file_name().unwrap_or(name.as_os_str()).to_string_lossy().into(),
            size: Size::default(),
            coherence: Coherence::new(&model.matrix().top_terms(TOP_WORDS)),
            typical: vec![Vec::new(); model.topic_count()],
            grouping: by.map(|by| Grouping::new(by, model.topic_count(), name)),
        }
    }

    /// Takes in some documents.
    ///
    /// # Errors
    /// As for [`Grouping::add`].
    pub fn add(&mut self, inferred: &Inferred) -> Result<()> {
        inferred.add_to(&mut self.size);
        self.coherence
            .add(&inferred.chunk.counts.rows.iter().filter(|row| !row.is_empty()).collect());
        for document in inferred.iter().filter(|document| !document.is_empty()) {
            let trust = document.words() / (document.words() + DOUBT_WORDS);
            let even_share = 1.0 / self.typical.len() as f32;
            for (best, &share) in self.typical.iter_mut().zip(document.mixture()) {
                let score = trust * f64::from(share);
                if share < even_share
                    || best.get(TYPICAL - 1).is_some_and(|last| last.score >= score)
                {
                    continue;
                }
                let text = excerpt(document.text());
                // Reposts would fill the list with one text.
                if text.is_empty() || best.iter().all(|other| other.text != text) {
                    let place = best.partition_point(|other| other.score >= score);
                    best.insert(place, Typical { id: excerpt(&document.id()), text, share, score });
                    best.truncate(TYPICAL);
                }
            }
        }
        self.grouping.as_mut().map_or(Ok(()), |grouping| grouping.add(inferred))
    }

    /// The page.
    ///
    /// # Errors
    /// As for [`Grouping::finish`].
    pub fn to_html(self) -> Result<String> {
        let (model, mut summary) = (self.model, self.model.summary(TOP_WORDS));
        if self.size.documents_with_words() > 0 {
            summary.npmi = Some(self.coherence.npmi());
            summary.size = self.size;
            let scores = summary.topics.iter_mut().zip(self.coherence.per_topic());
            scores.for_each(|(topic, npmi)| topic.npmi = Some(npmi));
        }
        let matrix = model.matrix();
        let overall = relevance::overall_probabilities(matrix, &model.topic_shares());
        let largest = summary.by_size().into_iter().take(map::MAX_CIRCLES);
        let circles = map::layout(
            matrix,
            &overall,
            &largest.map(|topic| (topic.topic, topic.share)).collect::<Vec<_>>(),
        );
        let groups = self
            .grouping
            .map(Grouping::finish)
            .transpose()?
            .map(|groups| Chart::of(groups, model.topic_count()));

        let details = relevance::candidates(matrix, &overall)
            .into_iter()
            .zip(self.typical)
            .zip(&summary.topics);
        let topics = details.map(|((terms, documents), topic)| {
            let word = |term: usize| {
                (&*model.terms()[term], matrix.term(term)[topic.topic], overall[term] as f32)
            };
            TopicData {
                share: topic.share as f32,
                words: terms.iter().map(|&term| word(term as usize)).collect(),
                documents,
            }
        });
        let data = Data {
            shown_words: relevance::SHOWN_WORDS,
            topics: topics.collect(),
            chart: groups.as_ref(),
        };
        let page = Page {
            title: &self.title,
            // With no `<`, nothing in it can end the script element that holds it.
            data: serde_json::to_string(&data)
                .expect("plain data is valid JSON")
                .replace('<', "\\u003c"),
            curve: learning_curve(model),
            warnings: model.warnings(),
            summary: &summary,
            circles,
            chart: groups.as_ref(),
        };
        Ok(page.render().expect("the template's values all display"))
    }
}

impl Model {
    /// The report of the model alone, with no typical documents.
    pub fn report(&self) -> String {
        Report::new(self, Path::new(""), None).to_html().expect("only groups can fail")
    }

    /// The report of the model over the documents of `source`.
    ///
    /// # Errors
    /// If they cannot be read or grouped, or do not suit the model.
    pub fn report_on(&self, source: &mut Source, by: Option<GroupBy>) -> Result<String> {
        let mut report = Report::new(self, source.name(), by);
        self.infer(source)?.try_for_each(|inferred| report.add(&inferred?))?;
        report.to_html()
    }

    /// The report of the model over the corpus that it was trained on, which should have been
    /// read with [`Detail::Excerpts`](super::Detail::Excerpts).
    ///
    /// # Errors
    /// As for [`report_on`](Self::report_on).
    pub fn report_on_corpus(&self, corpus: &Corpus, by: Option<GroupBy>) -> Result<String> {
        let mut report = Report::new(self, &corpus.name, by);
        corpus.for_each_chunk(|chunk| report.add(&self.infer_chunk(chunk)?))?;
        report.to_html()
    }
}

fn learning_curve(model: &Model) -> Option<String> {
    let points = model.learning_curve();
    let series =
        Series::line("", points.iter().map(|&(documents, score)| (documents as f64, score)));
    let panel = Panel::lines(
        "",
        Axis::linear("documents seen"),
        Axis::linear("log probability of a word (nats)"),
        vec![series],
    );
    (!points.is_empty()).then(|| Figure::new("", vec![panel]).with_panel_width(560).to_svg())
}

#[derive(Template)]
#[template(path = "topics.html")]
struct Page<'a> {
    title: &'a str,
    summary: &'a Summary,
    warnings: Vec<String>,
    circles: Vec<map::Circle>,
    chart: Option<&'a Chart>,
    curve: Option<String>,
    data: String,
}

/// What the page's script draws from.
#[derive(Serialize)]
struct Data<'a> {
    shown_words: usize,
    topics: Vec<TopicData<'a>>,
    chart: Option<&'a Chart>,
}

#[derive(Serialize)]
struct TopicData<'a> {
    share: f32,
    /// Each term with its probability in the topic and in the corpus.
    words: Vec<(&'a str, f32, f32)>,
    documents: Vec<Typical>,
}

#[derive(Serialize)]
struct Chart {
    column: String,
    groups: Vec<ChartGroup>,
    /// Whether the groups lie along an axis.
    ordered: bool,
    left_out: usize,
}

#[derive(Serialize)]
struct ChartGroup {
    name: String,
    documents: u64,
    place: Option<f64>,
    /// In hundredths of a percent.
    shares: Vec<u16>,
    margins: Vec<u16>,
}

impl Chart {
    fn of(Groups { column, mut groups, .. }: Groups, topics: usize) -> Self {
        groups.retain(|group| !group.shares.is_empty());
        let ordered = groups.iter().filter(|group| group.place.is_some()).count() > 2;
        let most = if ordered { MAX_GROUP_CELLS / topics } else { MAX_NAMED_GROUPS };
        let left_out = groups.len().saturating_sub(most);
        if left_out > 0 {
            groups.sort_by_key(|group| std::cmp::Reverse(group.documents));
            groups.truncate(most);
        }
        let rounded = |values: &[f64]| {
            values.iter().map(|value| (1e4 * value.min(1.0)).round() as u16).collect()
        };
        let groups = groups.into_iter().map(|group| ChartGroup {
            shares: rounded(&group.shares),
            margins: rounded(&group.margins),
            name: group.name,
            documents: group.documents,
            place: group.place,
        });
        Self { column, groups: groups.collect(), ordered, left_out }
    }
}
