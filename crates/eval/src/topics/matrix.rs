//! A model's topics, as probabilities.

/// The probability of each term in each topic.
#[derive(Clone, Debug, PartialEq)]
pub struct TopicMatrix {
    by_term: Vec<f32>,
    topics: usize,
}

impl TopicMatrix {
    /// Normalises non-negative `weights`, which hold every topic's weight for term 0, then for
    /// term 1, and so on. A topic with no weight at all becomes uniform.
    ///
    /// # Panics
    /// Unless `topics` is positive and divides the number of weights.
    pub fn from_term_major(mut weights: Vec<f32>, topics: usize) -> Self {
        assert!(topics > 0 && weights.len().is_multiple_of(topics), "whole rows of topics");
        let mut totals = vec![0.0; topics];
        for row in weights.chunks_exact(topics) {
            totals.iter_mut().zip(row).for_each(|(total, &weight)| *total += f64::from(weight));
        }
        let uniform = topics as f64 / weights.len() as f64;
        let (scales, floors): (Vec<f64>, Vec<f64>) = totals
            .iter()
            .map(|&total| if total > 0.0 { (1.0 / total, 0.0) } else { (0.0, uniform) })
            .unzip();
        for row in weights.chunks_exact_mut(topics) {
            for ((weight, scale), floor) in row.iter_mut().zip(&scales).zip(&floors) {
                *weight = (f64::from(*weight) * scale + floor) as f32;
            }
        }
        Self { by_term: weights, topics }
    }

    /// As [`from_term_major`](Self::from_term_major), for weights stored topic after topic.
    ///
    /// # Panics
    /// Unless `topics` is positive and divides the number of weights.
    pub fn from_topic_major(weights: &[f32], topics: usize) -> Self {
        assert!(topics > 0 && weights.len().is_multiple_of(topics), "whole topics");
        Self::from_term_major(transposed(weights, weights.len() / topics), topics)
    }

    /// The number of topics.
    pub fn topics(&self) -> usize {
        self.topics
    }

    /// The number of terms.
    pub fn terms(&self) -> usize {
        self.by_term.len() / self.topics
    }

    /// The probability of `term` in each topic.
    ///
    /// # Panics
    /// If there is no such term.
    pub fn term(&self, term: usize) -> &[f32] {
        &self.by_term[term * self.topics..][..self.topics]
    }

    /// The probabilities topic after topic, as NumPy's `topics × terms` array holds them.
    pub fn to_topic_major(&self) -> Vec<f32> {
        transposed(&self.by_term, self.topics)
    }

    /// Each topic's `count` likeliest terms, best first. Ties go to the lower id.
    pub fn top_terms(&self, count: usize) -> Vec<Vec<u32>> {
        let mut best: Vec<Vec<(f32, u32)>> = vec![Vec::new(); self.topics];
        let trim = |list: &mut Vec<(f32, u32)>| {
            list.sort_by(|a, b| b.0.total_cmp(&a.0));
            list.truncate(count);
        };
        let mut to_beat = vec![-1.0; self.topics];
        for (term, row) in (0..).zip(self.by_term.chunks_exact(self.topics)) {
            for (topic, (&probability, bar)) in row.iter().zip(&mut to_beat).enumerate() {
                if probability > *bar {
                    let list = &mut best[topic];
                    list.push((probability, term));
                    if list.len() / 2 > count {
                        trim(list);
                        *bar = list.last().map_or(f32::MAX, |last| last.0);
                    }
                }
            }
        }
        best.iter_mut().for_each(trim);
        best.into_iter().map(|list| list.into_iter().map(|(_, term)| term).collect()).collect()
    }
}

fn transposed(values: &[f32], columns: usize) -> Vec<f32> {
    /// Rows that are turned together, so that each write fills a cache line.
    const BAND: usize = 16;
    let rows = values.len().checked_div(columns).unwrap_or(0);
    let mut turned = vec![0.0; values.len()];
    for first in (0..rows).step_by(BAND) {
        for column in 0..columns {
            for row in first..rows.min(first + BAND) {
                turned[column * rows + row] = values[row * columns + column];
            }
        }
    }
    turned
}
