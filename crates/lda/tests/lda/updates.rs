//! The paper's three updates, against their formulas.

use lda::inference::{Document, Inference, Scratch};
use lda::{Estimator, Learner, Method, Settings, SparseRows, Update};

use crate::references::{normalized, product};
use crate::{SHAPE, assert_close, corpus};

const TOPICS: usize = 19;

/// A mixture that depends on the document's length alone. The last topic is never used.
struct Fixed;

fn fixed(entries: usize) -> Vec<f64> {
    normalized(
        (0..TOPICS)
            .map(|topic| if topic + 1 < TOPICS { (1 + (topic + entries) % 5) as f64 } else { 0.0 })
            .collect(),
    )
}

impl Inference for Fixed {
    fn infer(&self, document: &Document<'_>, _: &mut Scratch, mixture: &mut [f32]) {
        mixture
            .iter_mut()
            .zip(fixed(document.terms().len()))
            .for_each(|(share, fixed)| *share = fixed as f32);
    }
}

/// `λ`, topic by topic.
fn weights(learner: &Learner) -> Vec<Vec<f64>> {
    let (matrix, totals) = (learner.topics().to_matrix(), learner.topics().totals());
    (0..TOPICS)
        .map(|k| (0..SHAPE.terms).map(|j| f64::from(matrix.term(j)[k]) * totals[k]).collect())
        .collect()
}

fn next_weights(
    update: Update,
    lambda: &[Vec<f64>],
    batch: &SparseRows,
    step: f64,
    corpus_size: f64,
) -> Vec<Vec<f64>> {
    let beta: Vec<Vec<f64>> = lambda.iter().cloned().map(normalized).collect();
    let mut sums = vec![vec![0.0; SHAPE.terms]; TOPICS];
    for document in batch.iter() {
        let theta = fixed(document.len());
        for (j, count) in document.iter() {
            let column: Vec<f64> = beta.iter().map(|topic| topic[j as usize]).collect();
            let shares = if update == Update::MaximumLikelihood {
                theta.clone()
            } else {
                normalized(product(&theta, &column))
            };
            (0..TOPICS).for_each(|k| sums[k][j as usize] += f64::from(count) * shares[k]);
        }
    }
    let mix = |old: &[f64], new: Vec<f64>| {
        old.iter().zip(new).map(|(old, new)| (1.0 - step) * old + step * new).collect()
    };
    let next = |(k, sums): (usize, Vec<f64>)| match update {
        Update::Streaming => lambda[k].iter().zip(sums).map(|(old, sum)| old + sum).collect(),
        Update::Online => mix(
            &lambda[k],
            sums.iter()
                .map(|sum| 1.0 / TOPICS as f64 + corpus_size / batch.len() as f64 * sum)
                .collect(),
        ),
        Update::MaximumLikelihood if k + 1 == TOPICS => beta[k].clone(),
        Update::MaximumLikelihood => mix(&beta[k], normalized(sums)),
    };
    sums.into_iter().enumerate().map(next).collect()
}

#[test]
fn updates_follow_their_formulas_with_short_batches_and_empty_documents() {
    let documents = corpus(400);
    // Without decay the scale of the weights must be folded in at every step.
    for (update, decay) in [Update::Online, Update::MaximumLikelihood, Update::Streaming]
        .into_iter()
        .flat_map(|update| [(update, 0.9), (update, 0.05)])
    {
        let method = Method::Pair(update, Estimator::Ope);
        let given = (update != Update::Streaming).then_some(decay);
        let settings = Settings {
            method,
            decay: given,
            stream_documents: Some(1000),
            ..Settings::new(TOPICS)
        };
        let mut learner = Learner::new(settings, SHAPE.terms).unwrap();
        let mut expected = weights(&learner);
        for (t, size) in (1..).zip([50, 50, 7, 50, 1].repeat(3)) {
            let mut batch: SparseRows = documents.iter().skip(20 * t).take(size).collect();
            batch.push_row([]);
            learner.step_with(&Fixed, &batch).unwrap();
            expected =
                next_weights(update, &expected, &batch, (t as f64 + 1.0).powf(-decay), 1000.0);
        }
        let expected: Vec<f64> = expected.into_iter().flat_map(normalized).collect();
        assert_close(&learner.topics().to_matrix().to_topic_major(), &expected, 1e-6);
    }
}
