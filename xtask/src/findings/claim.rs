//! A work's claims, and the rules that judge them.

use std::fmt;

use crate::{Measure, Table};

/// What the results say of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The results bear it out.
    Holds,
    /// The results contradict it.
    DoesNotHold,
    /// The results cannot tell.
    Inconclusive,
}

impl Verdict {
    /// Whether `high` exceeds `low`, by Welch's two-sided test at 95%.
    pub fn exceeds(high: Measure, low: Measure) -> Self {
        Self::exceeds_among(high, low, 1)
    }

    /// As [`exceeds`](Self::exceeds), for the best of several `comparisons` (Bonferroni's rule).
    pub fn exceeds_among(high: Measure, low: Measure, comparisons: usize) -> Self {
        let margin = high.margin(low, 1.0 - 0.05 / comparisons as f64);
        match high.mean - low.mean {
            lead if lead > margin => Self::Holds,
            lead if lead < -margin => Self::DoesNotHold,
            _ => Self::Inconclusive,
        }
    }

    /// Holds if every part does, and does not hold if any part does not. No parts are inconclusive.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::combine(parts, Self::DoesNotHold)
    }

    /// Holds if any part does, and does not hold if every part does not. No parts are inconclusive.
    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::combine(parts, Self::Holds)
    }

    fn combine(parts: impl IntoIterator<Item = Self>, decisive: Self) -> Self {
        let merge = |a, b| match (a, b) {
            _ if a == decisive || b == decisive => decisive,
            _ if a == b => a,
            _ => Self::Inconclusive,
        };
        parts.into_iter().reduce(merge).unwrap_or(Self::Inconclusive)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Holds => "holds",
            Self::DoesNotHold => "does not hold",
            Self::Inconclusive => "inconclusive",
        })
    }
}

/// One claim of a work, on one data set. It is snapshotted, so it must not rest on timings.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// What the work says.
    pub text: String,
    /// The data that it was judged on.
    pub data: String,
    /// How the verdict follows from the results.
    pub rule: String,
    /// The figures that decided it, rounded.
    pub evidence: String,
    /// The outcome of the rule.
    pub verdict: Verdict,
}

impl Claim {
    /// `claims` as the table `name`.
    pub fn table<'a>(name: &str, claims: impl IntoIterator<Item = &'a Self>) -> Table {
        let mut table =
            Table::new(name, "Claims", "").keys(&["claim", "data", "verdict", "evidence", "rule"]);
        for Self { text, data, rule, evidence, verdict } in claims {
            table.push(
                [text, data, &verdict.to_string(), evidence, rule].map(|text| text.as_str().into()),
            );
        }
        table
    }
}
