//! How well scores put positives above negatives.

/// Two-class outcomes ordered by score. Equal scores form one threshold.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// The weight of positives and of negatives at each distinct score, highest first.
    levels: Vec<(f64, f64)>,
}

impl Ranking {
    /// Orders pairs of a score and whether the row is positive.
    pub fn new(rows: impl IntoIterator<Item = (f64, bool)>) -> Self {
        Self::weighted(rows.into_iter().map(|(score, is_positive)| (score, is_positive, 1.0)))
    }

    /// Like [`new`](Self::new), with each row's weight last.
    pub fn weighted(rows: impl IntoIterator<Item = (f64, bool, f64)>) -> Self {
        let mut rows: Vec<_> = rows.into_iter().filter(|row| row.2 > 0.0).collect();
        rows.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let levels = rows.chunk_by(|a, b| a.0 == b.0).map(|level| {
            let weight = |class| level.iter().filter(|row| row.1 == class).map(|row| row.2).sum();
            (weight(true), weight(false))
        });
        Self { levels: levels.collect() }
    }

    /// The area under the ROC curve: the chance that a positive outscores a negative, with a tie
    /// counting half. NaN unless both occur.
    pub fn auc(&self) -> f64 {
        let (mut positives, mut negatives, mut wins) = (0.0, 0.0, 0.0);
        for &(positive, negative) in &self.levels {
            wins += negative * (positives + positive / 2.0);
            positives += positive;
            negatives += negative;
        }
        wins / (positives * negatives)
    }

    /// The precision at each positive's threshold, averaged without interpolation. NaN with no
    /// positives.
    pub fn average_precision(&self) -> f64 {
        let (mut positives, mut all, mut sum) = (0.0, 0.0, 0.0);
        for &(positive, negative) in &self.levels {
            positives += positive;
            all += positive + negative;
            sum += positive * positives / all;
        }
        sum / positives
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn both_measures_equal_their_definitions_over_pairs(
        mut rows in proptest::collection::vec((0..6_u8, proptest::bool::ANY), 0..40),
    ) {
        rows.extend([(2, true), (3, false)]);
        let ranking = Ranking::new(rows.iter().map(|&(score, class)| (score.into(), class)));
        let of = |class| rows.iter().filter(move |row| row.1 == class).map(|row| row.0);
        let mean = |terms: Vec<f64>| terms.iter().sum::<f64>() / terms.len() as f64;
        let win = |a: u8, b: u8| f64::from(a.cmp(&b) as i8 + 1) / 2.0;
        let wins = of(true).flat_map(|a| of(false).map(move |b| win(a, b)));
        proptest::prop_assert!((ranking.auc() - mean(wins.collect())).abs() < 1e-12);
        let above = |class, score| of(class).filter(|&other| other >= score).count() as f64;
        let precisions = of(true).map(|a| above(true, a) / (above(true, a) + above(false, a)));
        proptest::prop_assert!((ranking.average_precision() - mean(precisions.collect())).abs() < 1e-12);
    }
}
