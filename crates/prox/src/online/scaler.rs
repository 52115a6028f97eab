//! Putting columns on one scale as they arrive.

use numerics::math::pow;
use numerics::sparse::SparseRow;
use serde::{Deserialize, Serialize};

/// A column is centred if at least this share of the first rows have it; the rest stay sparse.
const DENSE_SHARE: f64 = 0.75;

/// Up to this row every value is counted, and the choice of centred columns may change.
const SETTLED: u64 = 1024;

/// After that, one row in this many is counted. A prime, so as not to beat with the data.
const SAMPLING: u64 = 37;

/// Besides, a sparse column's first few values are counted, and so is any that scales beyond this.
const YOUTH: f64 = 4.0;
const OUTLIER: f32 = 12.0;

/// Sparse columns share one gain, as far as that is within this factor of their own. Words keep
/// their tf-idf weights that way, while a column in other units is still brought into line.
const LEEWAY: f64 = 3.0;

/// Fewer centred columns than this do not fill a vector.
const FEW_CENTRED: usize = 8;

/// A variance below this share of the mean square is rounding, and the column is constant.
const ROUNDING: f64 = 1e-13;

/// What is known of a column. Its value `x` is scaled to `(x − centre) · gain`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Column {
    sum: f64,
    squares: f64,
    /// The non-zeros counted, or for a centred column the rows.
    count: f64,
    centre: f64,
    gain: f64,
}

/// What the usual row needs of a column, in few bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Quick {
    /// NaN while the column is young, which makes its values look like outliers; 1 if it is centred.
    gain: f32,
    /// One more than its position among the centred columns, or 0.
    place: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Centred {
    index: u32,
    centre: f32,
    gain: f32,
}

/// Standardises the columns that most rows have, and divides the others by about the root mean
/// square of their non-zeros. Learning then hardly depends on any column's unit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Scaler {
    columns: Vec<Column>,
    quick: Vec<Quick>,
    centred: Vec<Centred>,
    /// The non-zeros of each centred column among the first rows.
    presence: Vec<f64>,
    rows: u64,
    /// The entries of all scaled rows, each of which has a mean square near 1.
    entries: f64,
    row_gain: f32,
    /// The sum of the binary logarithms of the sparse values of counted rows, and their number.
    pool: (f64, f64),
    shared_gain: f64,
}

/// A scaled row, and the memory for making it.
#[derive(Clone, Debug, Default)]
pub(super) struct Scaled {
    indices: Vec<u32>,
    values: Vec<f32>,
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

#[inline(always)]
fn is_usual(scaled: f32) -> bool {
    scaled.abs() <= OUTLIER
}

impl Column {
    #[inline]
    fn observe(&mut self, value: f64) {
        self.sum += value;
        self.squares += value * value;
        self.count += 1.0;
    }

    /// Bounded, since a held-out value may be of any size.
    #[inline]
    fn scale(&self, value: f32) -> f32 {
        ((f64::from(value) - self.centre) * self.gain).clamp(-1e6, 1e6) as f32
    }
}

impl Scaler {
    pub fn widen(&mut self, columns: usize) {
        self.columns.resize(columns, Column::default());
        self.quick.resize(columns, Quick { gain: f32::NAN, place: 0 });
    }

    /// The reciprocal of a scaled row's usual length.
    #[inline(always)]
    pub fn row_gain(&self) -> f32 {
        self.row_gain
    }

    /// A column's value `x` is scaled to `(x − centre) · gain`.
    pub fn centre_and_gain(&self, column: usize) -> (f64, f64) {
        (self.columns[column].centre, self.columns[column].gain)
    }

    pub fn centred(&self) -> impl Iterator<Item = usize> {
        self.centred.iter().map(|column| column.index as usize)
    }

    /// Scales `row`, the centred columns first. One that `is_new` may change the scales beforehand.
    #[inline(always)]
    pub fn scale(&mut self, row: SparseRow<'_>, is_new: bool, scaled: &mut Scaled) {
        let is_counted = is_new && (self.rows < SETTLED || self.rows.is_multiple_of(SAMPLING));
        if is_counted {
            self.prepare_to_count(row);
        }
        let (dense, room) = (self.centred.len(), self.centred.len() + row.len());
        if scaled.indices.len() < room {
            scaled.indices.resize(room, 0);
            scaled.values.resize(room, 0.0);
        }
        let (indices, values) = (&mut scaled.indices[..room], &mut scaled.values[..room]);
        let in_order = if is_counted { None } else { self.scale_in_order(row, indices, values) };
        let (len, are_usual) = match in_order {
            Some(are_usual) => (row.len(), are_usual),
            None => self.scale_any(row, is_new, is_counted, indices, values),
        };
        if !are_usual {
            self.scale_slowly(row, is_new, is_counted, &mut values[dense..len]);
        }
        scaled.len = len;
        if is_new {
            self.rows += 1;
            self.entries += len as f64;
        }
        if is_counted {
            self.row_gain = (self.rows as f64 / self.entries).min(1.0).sqrt() as f32;
        }
    }

    /// The short cut for text, which has no centred columns, and for a table's row that starts with
    /// all of them, at usual values. Returns whether the other values are usual too.
    #[inline(always)]
    fn scale_in_order(
        &self,
        row: SparseRow<'_>,
        indices: &mut [u32],
        values: &mut [f32],
    ) -> Option<bool> {
        let dense = self.centred.len();
        if (1..FEW_CENTRED).contains(&dense) || row.len() < dense {
            return None;
        }
        // Loops without an early exit can use vectors.
        let mut fits = true;
        for ((scaled, column), (index, value)) in
            values.iter_mut().zip(&self.centred).zip(row.iter())
        {
            *scaled = (value - column.centre) * column.gain;
            fits &= (index == column.index) & is_usual(*scaled);
        }
        fits.then_some(())?;
        let (mut are_usual, rest) = (true, row.indices[dense..].iter().zip(&row.values[dense..]));
        for (scaled, (&index, value)) in values[dense..].iter_mut().zip(rest) {
            *scaled = value * self.quick[index as usize].gain;
            are_usual &= is_usual(*scaled);
        }
        indices[..row.len()].copy_from_slice(row.indices);
        Some(are_usual)
    }

    /// Returns the number of entries, and whether the sparse ones may stay as they are.
    #[inline(always)]
    fn scale_any(
        &mut self,
        row: SparseRow<'_>,
        is_new: bool,
        is_counted: bool,
        indices: &mut [u32],
        values: &mut [f32],
    ) -> (usize, bool) {
        let dense = self.centred.len();
        for (at, column) in self.centred.iter().enumerate() {
            (indices[at], values[at]) = (column.index, 0.0);
        }
        let (mut len, mut are_usual) = (dense, !is_counted);
        for (index, value) in row.iter() {
            let Quick { gain, place } = self.quick[index as usize];
            let is_sparse = place == 0;
            let at =
                std::hint::select_unpredictable(is_sparse, len, (place as usize).wrapping_sub(1));
            (indices[at], values[at]) = (index, value * gain);
            are_usual &= is_usual(value * gain) | !is_sparse;
            len += usize::from(is_sparse);
        }
        for (at, value) in values[..dense].iter_mut().enumerate() {
            let quick = (*value - self.centred[at].centre) * self.centred[at].gain;
            *value = if is_usual(quick) && !is_counted {
                quick
            } else {
                self.centre_slowly(at, *value, is_new)
            };
        }
        (len, are_usual)
    }

    #[inline(never)]
    fn prepare_to_count(&mut self, row: SparseRow<'_>) {
        if self.rows < SETTLED && self.rows.is_power_of_two() {
            self.choose_centred();
        }
        for (index, value) in row.iter() {
            match self.quick[index as usize].place as usize {
                // The bits of a float are its logarithm, near enough.
                0 => {
                    self.pool = (self.pool.0 + f64::from(value.abs().to_bits()), self.pool.1 + 1.0)
                }
                place => self.presence[place - 1] += 1.0,
            }
        }
        let logarithm =
            (self.pool.0 / self.pool.1.max(1.0) - f64::from(1_f32.to_bits())) / f64::from(1 << 23);
        self.shared_gain = if self.pool.1 > 0.0 { pow(2.0, -logarithm) } else { 1.0 };
    }

    #[inline(never)]
    fn centre_slowly(&mut self, at: usize, value: f32, is_new: bool) -> f32 {
        let Centred { index, centre, gain } = &mut self.centred[at];
        let column = &mut self.columns[*index as usize];
        if is_new {
            column.observe(value.into());
            *centre = (column.sum / column.count) as f32;
            let spread = column.squares - column.sum * column.sum / column.count;
            let varies = spread > ROUNDING * column.squares;
            column.centre = (*centre).into();
            column.gain = if varies { (column.count / spread).sqrt() } else { 0.0 };
            // Any change in a constant column is an outlier.
            *gain = if varies { column.gain as f32 } else { f32::MAX };
        }
        column.scale(value)
    }

    /// Goes over the sparse entries again, for those that are to be counted.
    #[inline(never)]
    fn scale_slowly(
        &mut self,
        row: SparseRow<'_>,
        is_new: bool,
        is_counted: bool,
        scaled: &mut [f32],
    ) {
        let mut scaled = scaled.iter_mut();
        for (index, value) in row.iter() {
            let quick = &mut self.quick[index as usize];
            let Some(scaled) = (quick.place == 0).then(|| scaled.next()).flatten() else {
                continue;
            };
            if is_usual(*scaled) && !is_counted {
                continue;
            }
            let column = &mut self.columns[index as usize];
            if is_new {
                column.observe(value.into());
                let own = (column.count / column.squares).sqrt();
                column.gain = self.shared_gain.max(own / LEEWAY).min(own * LEEWAY);
                quick.gain = if column.count < YOUTH { f32::NAN } else { column.gain as f32 };
            }
            *scaled = column.scale(value);
        }
    }

    #[cold]
    fn choose_centred(&mut self) {
        for (centred, presence) in self.centred.drain(..).zip(self.presence.drain(..)) {
            let column = &mut self.columns[centred.index as usize];
            (column.count, column.centre) = (presence, 0.0);
            column.gain = (presence / column.squares).sqrt();
            self.quick[centred.index as usize] = Quick { gain: f32::NAN, place: 0 };
        }
        for (index, column) in (0..).zip(&mut self.columns) {
            if column.count >= DENSE_SHARE * self.rows as f64 {
                self.presence.push(std::mem::replace(&mut column.count, self.rows as f64));
                self.centred.push(Centred { index, centre: 0.0, gain: f32::NAN });
                self.quick[index as usize] = Quick { gain: 1.0, place: self.centred.len() as u32 };
            }
        }
        // The columns that were sparse at first may be so no longer.
        self.pool = (self.pool.0 / self.pool.1.max(1.0), self.pool.1.min(1.0));
    }

    pub fn is_sound(&self, columns: usize) -> bool {
        let is_in_place = |(index, quick): (usize, &Quick)| {
            let listed = |at: usize| self.centred.get(at).map(|column| column.index as usize);
            quick.place == 0 || listed(quick.place as usize - 1) == Some(index)
        };
        (self.columns.len(), self.quick.len()) == (columns, columns)
            && self.presence.len() == self.centred.len()
            && self.centred().zip(1..).all(|(column, place)| {
                self.quick.get(column).is_some_and(|quick| quick.place == place)
            })
            && self.quick.iter().enumerate().all(is_in_place)
    }
}

#[cfg(test)]
mod tests {
    use numerics::random::Stream;

    use super::*;

    /// A scaler that has seen nine dense columns and three sparse ones, and one more such row.
    fn trained(random: &mut Stream) -> (Scaler, Vec<u32>, Vec<f32>) {
        let (mut scaler, mut indices, mut values) = (Scaler::default(), Vec::new(), Vec::new());
        scaler.widen(12);
        for _ in 0..300 {
            indices = (0..9).chain([9 + random.below(3) as u32]).collect();
            values = indices.iter().map(|_| 1.0 + random.below(99) as f32).collect();
            scaler.scale(
                SparseRow { indices: &indices, values: &values },
                true,
                &mut Scaled::default(),
            );
        }
        (scaler, indices, values)
    }

    #[test]
    fn the_short_cut_scales_like_the_general_path_or_declines() {
        let (mut scaler, mut indices, values) = trained(&mut Stream::new(1));
        let (mut quick, mut general) = (([0; 19], [0.0; 19]), ([0; 19], [0.0; 19]));
        let row = SparseRow { indices: &indices, values: &values };
        assert_eq!(scaler.scale_in_order(row, &mut quick.0, &mut quick.1), Some(true));
        assert_eq!(scaler.scale_any(row, false, false, &mut general.0, &mut general.1), (10, true));
        assert_eq!(quick, general);
        indices.swap(2, 9);
        let row = SparseRow { indices: &indices, values: &values };
        assert_eq!(scaler.scale_in_order(row, &mut quick.0, &mut quick.1), None);
    }

    #[test]
    fn a_saved_scaler_whose_places_disagree_is_unsound() {
        let (scaler, ..) = trained(&mut Stream::new(2));
        assert!(scaler.is_sound(12));
        for (column, place) in [(0, 2), (0, 10), (11, 1), (0, 0)] {
            let mut damaged = scaler.clone();
            damaged.quick[column].place = place;
            assert!(!damaged.is_sound(12), "column {column} in place {place}");
        }
    }
}
