//! How training is going.

use prox::online::Outcome;
use serde::{Deserialize, Serialize};

/// About how many rows count as recent.
const RECENT_ROWS: f64 = 2000.0;

/// Progressive losses: each row is scored before it is learnt, so they estimate those on new rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Losses {
    /// The mean log loss, or in a regression the mean squared error.
    pub loss: f64,
    /// The same over about the last 2,000 rows.
    pub recent_loss: f64,
    /// The share of rows with a wrong class or label.
    pub error: f64,
    /// The same over about the last 2,000 rows.
    pub recent_error: f64,
    mass: f64,
    recent_mass: f64,
}

impl Losses {
    #[inline]
    pub(super) fn add(&mut self, outcome: Outcome, weight: f64) {
        self.mass += weight;
        self.recent_mass = self.recent_mass * (1.0 - 1.0 / RECENT_ROWS) + weight;
        let (share, recent_share) = (weight / self.mass, weight / self.recent_mass);
        let error = f64::from(u8::from(outcome.is_wrong));
        self.loss += share * (outcome.loss - self.loss);
        self.error += share * (error - self.error);
        self.recent_loss += recent_share * (outcome.loss - self.recent_loss);
        self.recent_error += recent_share * (error - self.recent_error);
    }
}

/// What training is doing. Observers hear of it every few thousand rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// Reading rows in order to shuffle them.
    Reading {
        /// The rows so far.
        rows: u64,
    },
    /// Choosing the setting and the number of passes on held-out rows.
    Validating,
    /// Learning.
    Learning {
        /// The pass, from 1.
        pass: u32,
        /// The rows so far, over all passes.
        rows: u64,
        /// The losses on rows that were new.
        losses: Losses,
    },
}
