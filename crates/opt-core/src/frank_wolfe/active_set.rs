//! The iterate as a mixture of points of the set.

use std::ops::Range;

/// A mixture that holds more numbers than both of these is replaced by its mean, so that memory
/// stays bounded on sets with dense vertices.
const MAX_ENTRIES: usize = 1 << 22;
const MAX_ENTRIES_PER_COORDINATE: usize = 16;

/// A vertex, or the start.
#[derive(Clone, Debug)]
struct Atom {
    entries: Range<usize>,
    weight: f64,
    /// Its inner product with the gradient last ranked by.
    slope: f64,
    /// How fast the weight changes along the move under way.
    rate: f64,
    /// The weight at the latest step tried.
    tried: f64,
}

/// A change of weights, by the numbers of the atoms.
#[derive(Clone, Copy, Debug)]
pub(super) enum Move {
    Towards(usize),
    AwayFrom(usize),
    Between {
        from: usize,
        to: usize,
    },
    /// Steepest descent in all the weights at once, by the last ranking.
    Downhill,
}

/// How the atoms compare by their inner products with a gradient.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ranking {
    pub best: usize,
    pub worst: usize,
    /// The worst less the best.
    pub pairwise_gap: f64,
    /// The worst less the weighted mean.
    pub away_gap: f64,
}

/// Sparse atoms and their weights. Only adding an atom touches coordinates outside the support.
///
/// The point is always summed afresh from the weights, so no error builds up, and a coordinate
/// whose atoms have left is exactly zero.
#[derive(Clone, Debug)]
pub(super) struct ActiveSet {
    atoms: Vec<Atom>,
    /// The non-zero coordinates of each atom in turn.
    entries: Vec<(usize, f64)>,
    /// The coordinates that some atom uses.
    support: Vec<usize>,
    /// For each coordinate, how many atoms use it, and the range of their values.
    users: Vec<usize>,
    ranges: Vec<[f64; 2]>,
}

impl ActiveSet {
    pub fn new(start: &[f64]) -> Self {
        let (users, ranges) = (vec![0; start.len()], vec![[0.0; 2]; start.len()]);
        let (atoms, entries, support) = Default::default();
        let mut set = Self { atoms, entries, support, users, ranges };
        set.restart_from(start);
        set
    }

    fn restart_from(&mut self, point: &[f64]) {
        self.atoms.clear();
        self.entries.clear();
        self.support.drain(..).for_each(|index| self.users[index] = 0);
        let only = self.find_or_add(point);
        self.atoms[only].weight = 1.0;
    }

    pub fn len(&self) -> usize {
        self.atoms.len()
    }

    pub fn support(&self) -> &[usize] {
        &self.support
    }

    /// The number of the atom `vertex`, which starts with no weight if it is new.
    pub fn find_or_add(&mut self, vertex: &[f64]) -> usize {
        let start = self.entries.len();
        self.entries.extend(vertex.iter().copied().enumerate().filter(|&(_, value)| value != 0.0));
        let (old, new) = self.entries.split_at(start);
        if let Some(found) = self.atoms.iter().position(|atom| old[atom.entries.clone()] == *new) {
            self.entries.truncate(start);
            return found;
        }
        for &(index, value) in new {
            if self.users[index] == 0 {
                self.support.push(index);
                self.ranges[index] = [value; 2];
            }
            self.users[index] += 1;
            let [low, high] = self.ranges[index];
            self.ranges[index] = [low.min(value), high.max(value)];
        }
        let entries = start..self.entries.len();
        self.atoms.push(Atom { entries, weight: 0.0, slope: 0.0, rate: 0.0, tried: 0.0 });
        self.atoms.len() - 1
    }

    pub fn rank(&mut self, gradient: &[f64]) -> Ranking {
        let (mut best, mut worst, mut mean) = ((0, f64::INFINITY), (0, f64::NEG_INFINITY), 0.0);
        for (number, atom) in self.atoms.iter_mut().enumerate() {
            let entries = self.entries[atom.entries.clone()].iter();
            let slope: f64 = entries.map(|&(index, value)| gradient[index] * value).sum();
            atom.slope = slope;
            mean += atom.weight * slope;
            best = if slope < best.1 { (number, slope) } else { best };
            worst = if slope > worst.1 { (number, slope) } else { worst };
        }
        let (pairwise_gap, away_gap) = (worst.1 - best.1, worst.1 - mean);
        Ranking { best: best.0, worst: worst.0, pairwise_gap, away_gap }
    }

    /// Begins a move. Writes its direction on the support, and returns the longest step.
    pub fn aim(&mut self, change: Move, direction: &mut [f64]) -> f64 {
        let level = self.atoms.iter().map(|atom| atom.slope).sum::<f64>() / self.len() as f64;
        for (number, atom) in self.atoms.iter_mut().enumerate() {
            atom.rate = match change {
                Move::Towards(_) => -atom.weight,
                Move::AwayFrom(_) => atom.weight,
                Move::Between { to, .. } => f64::from(number == to),
                Move::Downhill => level - atom.slope,
            };
        }
        // One atom balances the others, so that the weights keep their sum.
        let pivot = match change {
            Move::Towards(pivot) | Move::AwayFrom(pivot) | Move::Between { from: pivot, .. } => {
                pivot
            }
            Move::Downhill => 0,
        };
        self.atoms[pivot].rate = 0.0;
        self.atoms[pivot].rate = -self.atoms.iter().map(|atom| atom.rate).sum::<f64>();
        self.mix(|atom| atom.rate, direction);
        self.atoms.iter().map(Atom::lifetime).fold(f64::INFINITY, f64::min)
    }

    /// Writes the point at `step` along the move, on the support.
    pub fn try_step(&mut self, step: f64, point: &mut [f64]) {
        for atom in &mut self.atoms {
            let has_left = step >= atom.lifetime();
            atom.tried = if has_left { 0.0 } else { (atom.weight + step * atom.rate).max(0.0) };
        }
        let total: f64 = self.atoms.iter().map(|atom| atom.tried).sum();
        self.atoms.iter_mut().for_each(|atom| atom.tried /= total);
        self.mix(|atom| atom.tried, point);
        // Rounding must not take a coordinate beyond the atoms, or it could cross a bound.
        for &index in &self.support {
            let ([low, high], x) = (self.ranges[index], point[index]);
            let zero = if self.users[index] < self.atoms.len() { 0.0 } else { low };
            point[index] = x.max(low.min(zero)).min(high.max(zero));
        }
    }

    /// Ends the move at the step last tried, which gave `point`.
    pub fn settle(&mut self, point: &[f64]) {
        let mut end = 0;
        self.atoms.retain_mut(|atom| {
            let entries = atom.entries.clone();
            if atom.tried == 0.0 {
                self.entries[entries].iter().for_each(|&(index, _)| self.users[index] -= 1);
                return false;
            }
            if entries.start > end {
                self.entries.copy_within(entries.clone(), end);
            }
            (atom.entries, atom.weight) = (end..end + entries.len(), atom.tried);
            end += entries.len();
            true
        });
        if end < self.entries.len() {
            self.entries.truncate(end);
            self.support.retain(|&index| self.users[index] > 0);
        }
        if end > MAX_ENTRIES.max(MAX_ENTRIES_PER_COORDINATE * point.len()) {
            self.restart_from(point);
        }
    }

    fn mix(&self, share: impl Fn(&Atom) -> f64, mixture: &mut [f64]) {
        self.support.iter().for_each(|&index| mixture[index] = 0.0);
        for atom in &self.atoms {
            let share = share(atom);
            if share != 0.0 {
                for &(index, value) in &self.entries[atom.entries.clone()] {
                    mixture[index] += share * value;
                }
            }
        }
    }
}

impl Atom {
    /// The step at which its weight runs out.
    fn lifetime(&self) -> f64 {
        if self.rate < 0.0 { self.weight / -self.rate } else { f64::INFINITY }
    }
}
