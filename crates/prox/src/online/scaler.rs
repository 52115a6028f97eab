//! Putting columns and targets on one scale as they arrive.

use numerics::sparse::SparseRow;
use serde::{Deserialize, Serialize};

/// A column is centred if at least this share of the first rows have it; the rest stay sparse.
const DENSE_SHARE: f64 = 0.75;

/// After this many rows the choice of centred columns stands.
const SETTLED: u64 = 1024;

/// A variance below this share of the mean square is rounding, and the column is constant.
const ROUNDING: f64 = 1e-13;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Column {
    sum: f64,
    squares: f64,
    count: f64,
    /// One more than its position among the centred columns, or 0.
    place: u32,
}

impl Column {
    /// The centre, and the reciprocal of the spread around it.
    #[inline(always)]
    fn centre_and_gain(&self, rows: f64) -> (f64, f64) {
        let (centre, count) =
            if self.place == 0 { (0.0, self.count) } else { (self.sum / rows, rows) };
        let spread = self.squares - self.sum * centre;
        (centre, if spread > ROUNDING * self.squares { (count / spread).sqrt() } else { 0.0 })
    }
}

/// Standardises the columns that most rows have, and divides each other column by the root mean
/// square of its non-zeros. Learning then does not depend on any column's unit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Scaler {
    columns: Vec<Column>,
    centred: Vec<u32>,
    rows: u64,
    /// The entries of all scaled rows, each of which has a mean square of 1.
    entries: f64,
}

/// A scaled row, and the memory for making it.
#[derive(Clone, Debug, Default)]
pub(super) struct Scaled {
    indices: Vec<u32>,
    values: Vec<f32>,
    /// For each entry, the count and the sum of squares whose ratio is its squared gain.
    counts: Vec<f64>,
    spreads: Vec<f64>,
    len: usize,
}

impl Scaled {
    #[inline(always)]
    pub fn row(&self) -> SparseRow<'_> {
        SparseRow { indices: &self.indices[..self.len], values: &self.values[..self.len] }
    }

    #[inline(always)]
    pub fn multiply(&mut self, factor: f32) {
        self.values[..self.len].iter_mut().for_each(|value| *value *= factor);
    }
}

impl Scaler {
    pub fn widen(&mut self, columns: usize) {
        self.columns.resize(columns.max(self.columns.len()), Column::default());
    }

    /// The reciprocal of a scaled row's usual length.
    #[inline(always)]
    pub fn row_gain(&self) -> f64 {
        (self.rows as f64 / self.entries).min(1.0).sqrt()
    }

    /// A column's value `x` is scaled to `(x − centre) · gain`.
    pub fn centre_and_gain(&self, column: usize) -> (f64, f64) {
        self.columns[column].centre_and_gain(self.rows as f64)
    }

    pub fn centred(&self) -> impl Iterator<Item = usize> {
        self.centred.iter().map(|&column| column as usize)
    }

    /// Scales `row`, after counting it in the statistics if it `is_new`.
    #[inline(always)]
    pub fn scale(&mut self, row: SparseRow<'_>, is_new: bool, scaled: &mut Scaled) {
        if is_new {
            if self.rows <= SETTLED && self.rows.is_power_of_two() {
                self.choose_centred();
            }
            self.rows += 1;
        }
        let (dense, room) = (self.centred.len(), self.centred.len() + row.len());
        if scaled.indices.len() < room {
            scaled.indices.resize(room, 0);
            scaled.values.resize(room, 0.0);
            scaled.counts.resize(room, 0.0);
            scaled.spreads.resize(room, 0.0);
        }
        let (indices, values) = (&mut scaled.indices[..room], &mut scaled.values[..room]);
        let (counts, spreads) = (&mut scaled.counts[..room], &mut scaled.spreads[..room]);
        values[..dense].fill(0.0);
        let (mut len, novelty) = (dense, f64::from(u8::from(is_new)));
        for (index, value) in row.iter() {
            let (column, counted) = (&mut self.columns[index as usize], novelty * f64::from(value));
            column.sum += counted;
            column.squares += counted * counted;
            column.count += novelty;
            let is_sparse = column.place == 0;
            let at = if is_sparse { len } else { column.place as usize - 1 };
            (indices[at], values[at]) = (index, value);
            (counts[at], spreads[at]) = (column.count, column.squares);
            len += usize::from(is_sparse);
        }
        let (rows, share) = (self.rows as f64, 1.0 / self.rows as f64);
        for (at, &index) in self.centred.iter().enumerate() {
            let Column { sum, squares, .. } = self.columns[index as usize];
            let (centre, spread) = (sum * share, squares - sum * sum * share);
            // Halved, so that the difference of two huge values fits.
            (indices[at], values[at]) = (index, ((f64::from(values[at]) - centre) / 2.0) as f32);
            (counts[at], spreads[at]) =
                (4.0 * rows, if spread > ROUNDING * squares { spread } else { 0.0 });
        }
        for ((value, count), &spread) in values[..len].iter_mut().zip(&*counts).zip(&*spreads) {
            let scaled = f64::from(*value) * (count / spread).sqrt();
            *value = if spread > 0.0 { scaled as f32 } else { 0.0 };
        }
        scaled.len = len;
        self.entries += novelty * len as f64;
    }

    #[cold]
    fn choose_centred(&mut self) {
        self.centred.clear();
        for (index, column) in (0..).zip(&mut self.columns) {
            column.place = 0;
            if column.count >= DENSE_SHARE * self.rows as f64 {
                self.centred.push(index);
                column.place = self.centred.len() as u32;
            }
        }
    }

    pub fn is_sound(&self, columns: usize) -> bool {
        self.columns.len() == columns
            && self.centred().all(|column| column < columns)
            && self.columns.iter().all(|column| column.place as usize <= self.centred.len())
    }
}

/// The running weighted mean and standard deviation of a regression's targets.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Moments {
    pub mean: f64,
    pub deviation: f64,
    mass: f64,
    spread: f64,
}

impl Moments {
    /// Leaves targets as they are.
    pub const UNIT: Self = Self { mean: 0.0, deviation: 1.0, mass: 0.0, spread: 0.0 };

    #[inline]
    pub fn observe(&mut self, value: f64, weight: f64) {
        self.mass += weight;
        let gap = value - self.mean;
        self.mean += gap * (weight / self.mass);
        self.spread += weight * gap * (value - self.mean);
        self.deviation = (self.spread / self.mass).max(0.0).sqrt();
    }

    #[inline]
    pub fn standardise(&self, value: f64) -> f64 {
        if self.deviation > 0.0 { (value - self.mean) / self.deviation } else { 0.0 }
    }
}
