//! Partitions of the coordinates into groups.

use std::ops::Range;

use numerics::check::Check;

use crate::Error;

/// Disjoint groups that together cover all coordinates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Groups {
    /// Where each group starts and the last one ends; `None` for one group of any length.
    edges: Option<Vec<usize>>,
    /// The coordinates group by group, unless they already lie that way.
    pub(super) order: Option<Vec<usize>>,
}

impl Groups {
    /// A single group, for vectors of any length.
    pub fn whole() -> Self {
        Self { edges: None, order: None }
    }

    /// `count` runs of `size` neighbouring coordinates, such as the rows of a matrix.
    ///
    /// # Errors
    /// If `size` is zero.
    pub fn equal(count: usize, size: usize) -> Result<Self, Error> {
        Self::from_sizes(&vec![size; count])
    }

    /// Runs of neighbouring coordinates with these lengths.
    ///
    /// # Errors
    /// If a size is zero.
    pub fn from_sizes(sizes: &[usize]) -> Result<Self, Error> {
        let mut edges = vec![0_usize];
        for (group, &size) in sizes.iter().enumerate() {
            Error::check("a group's size", size as f64, size > 0, "at least 1")?;
            edges.push(edges[group].saturating_add(size));
        }
        Ok(Self { edges: Some(edges), order: None })
    }

    /// Coordinates with equal labels form a group. Groups are numbered by increasing label.
    pub fn from_labels(labels: &[usize]) -> Self {
        let mut order: Vec<usize> = (0..labels.len()).collect();
        order.sort_by_key(|&index| labels[index]);
        let mut edges = vec![0];
        for (group, members) in order.chunk_by(|&a, &b| labels[a] == labels[b]).enumerate() {
            edges.push(edges[group] + members.len());
        }
        Self { edges: Some(edges), order: (!labels.is_sorted()).then_some(order) }
    }

    /// The number of groups.
    pub fn count(&self) -> usize {
        self.edges.as_ref().map_or(1, |edges| edges.len() - 1)
    }

    pub(super) fn dimension(&self) -> Option<usize> {
        self.edges.as_ref().and_then(|edges| edges.last().copied())
    }

    /// Each group's place in a vector of `len` coordinates that is arranged group by group.
    pub(super) fn ranges(&self, len: usize) -> impl Iterator<Item = Range<usize>> {
        let edges = self.edges.as_deref();
        (0..self.count()).map(move |group| edges.map_or(0..len, |at| at[group]..at[group + 1]))
    }
}
