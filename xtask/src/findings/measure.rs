//! A quantity measured over several trials.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The mean and sample standard deviation of some trials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation, or 0 for one trial.
    pub deviation: f64,
    /// The number of trials.
    pub trials: usize,
}

impl Measure {
    /// Summarises `values`, one for each trial.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.into_iter().collect();
        let (mean, deviation) = numerics::math::mean_and_deviation(&values);
        Self { mean, deviation, trials: values.len() }
    }

    /// A quantity known without error, such as a threshold to compare with.
    pub fn exactly(value: f64) -> Self {
        Self { mean: value, deviation: 0.0, trials: usize::MAX }
    }

    /// Half the width of Welch's interval for the difference of two means; infinite for one trial.
    pub fn margin(self, other: Self, confidence: f64) -> f64 {
        if self.trials < 2 || other.trials < 2 {
            return f64::INFINITY;
        }
        let [first, second] = [self, other].map(|m| m.deviation * m.deviation / m.trials as f64);
        let variance = first + second;
        let freedom = variance * variance
            / (first * first / (self.trials - 1) as f64
                + second * second / (other.trials - 1) as f64);
        // With no spread at all, the degrees of freedom are 0/0 and any difference is real.
        StudentsT::new(0.0, 1.0, freedom)
            .map_or(0.0, |t| t.inverse_cdf(0.5 + confidence / 2.0) * variance.sqrt())
    }
}
