//! Sparse rows: a document's term counts, or a sample's features.

/// One borrowed sparse row. The two slices have the same length.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SparseRow<'a> {
    /// The columns that hold a value.
    pub indices: &'a [u32],
    /// The value in each of those columns.
    pub values: &'a [f32],
}

impl<'a> SparseRow<'a> {
    /// The number of stored entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// Whether the row has no entries.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// The `(column, value)` entries, in stored order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u32, f32)> + Clone + use<'a> {
        self.indices.iter().copied().zip(self.values.iter().copied())
    }

    /// The sum of the values: a document's length in tokens.
    #[inline]
    pub fn total(&self) -> f64 {
        total(self.values)
    }
}

/// The sum of `values`, in double precision and in an order that suits vectors.
#[inline]
pub fn total(values: &[f32]) -> f64 {
    let (groups, rest) = values.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for group in groups {
        sums.iter_mut().zip(group).for_each(|(sum, &value)| *sum += f64::from(value));
    }
    rest.iter().fold(sums.iter().sum(), |sum, &value| sum + f64::from(value))
}

/// A hash of a row's entries, for keying a random stream to its content.
#[inline]
pub fn fingerprint(entries: impl Iterator<Item = (u32, f32)>) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let word = |(index, value): (u32, f32)| u64::from(value.to_bits()) << 32 | u64::from(index);
    entries.fold(0, |hash, entry| hash.rotate_left(7).wrapping_add(word(entry).wrapping_mul(ODD)))
}

/// Sparse rows stored end to end (compressed sparse row form).
///
/// ```
/// let mut rows = numerics::sparse::SparseRows::new();
/// rows.push_row([(4, 2.0), (9, 1.0)]);
/// rows.push_row([]);
/// assert_eq!((rows.len(), rows.columns(), rows.row(0).total()), (2, 10, 3.0));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SparseRows {
    ends: Vec<usize>,
    indices: Vec<u32>,
    values: Vec<f32>,
}

impl SparseRows {
    /// No rows.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of finished rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no finished rows.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// One more than the largest column index, or 0 with no entries.
    pub fn columns(&self) -> usize {
        self.indices.iter().copied().max().map_or(0, |largest| largest as usize + 1)
    }

    /// All the entries as one row, in which columns repeat.
    #[inline]
    pub fn entries(&self) -> SparseRow<'_> {
        SparseRow { indices: &self.indices, values: &self.values }
    }

    /// The position in [`entries`](Self::entries) at which `row` starts. `row` may be `len()`.
    #[inline]
    pub fn start(&self, row: usize) -> usize {
        row.checked_sub(1).map_or(0, |previous| self.ends[previous])
    }

    /// The row numbered `row`, from 0.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn row(&self, row: usize) -> SparseRow<'_> {
        let span = self.start(row)..self.ends[row];
        SparseRow { indices: &self.indices[span.clone()], values: &self.values[span] }
    }

    /// Asks for the cache line that says where `row` lies, ahead of its use.
    #[inline]
    pub fn prefetch_bounds(&self, row: usize) {
        crate::simd::prefetch(&self.ends[row]);
    }

    /// Makes room for this many more entries.
    pub fn reserve(&mut self, entries: usize) {
        self.indices.reserve(entries);
        self.values.reserve(entries);
    }

    /// The rows in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = SparseRow<'_>> + Clone {
        (0..self.len()).map(|row| self.row(row))
    }

    /// Adds an entry to the row being built.
    #[inline]
    pub fn push_entry(&mut self, index: u32, value: f32) {
        self.indices.push(index);
        self.values.push(value);
    }

    /// Adds entries to the row being built, from two runs of equal length.
    #[inline]
    pub fn extend_row(
        &mut self,
        indices: impl Iterator<Item = u32>,
        values: impl Iterator<Item = f32>,
    ) {
        self.indices.extend(indices);
        self.values.extend(values);
        assert_eq!(self.indices.len(), self.values.len(), "one value for each index");
    }

    /// Finishes the row being built, which may be empty.
    #[inline]
    pub fn end_row(&mut self) {
        self.ends.push(self.indices.len());
    }

    /// Finishes the row being built in its one canonical form: columns ascending, the values of
    /// a repeated column added up, and zeros left out.
    pub fn end_row_sorted(&mut self) {
        let start = self.start(self.len());
        let (indices, values) = (&self.indices[start..], &self.values[start..]);
        // Folds without an early exit, which lets them use vectors.
        let ascends = indices.windows(2).fold(true, |so_far, pair| so_far & (pair[0] < pair[1]));
        if !ascends || values.iter().fold(false, |so_far, &value| so_far | (value == 0.0)) {
            let pack =
                |(index, value): (u32, f32)| u64::from(index) << 32 | u64::from(value.to_bits());
            let mut packed: Vec<u64> = SparseRow { indices, values }.iter().map(pack).collect();
            packed.sort_unstable();
            self.indices.truncate(start);
            self.values.truncate(start);
            for run in packed.chunk_by(|a, b| a >> 32 == b >> 32) {
                let value: f32 = run.iter().map(|&entry| f32::from_bits(entry as u32)).sum();
                if value != 0.0 {
                    self.push_entry((run[0] >> 32) as u32, value);
                }
            }
        }
        self.end_row();
    }

    /// Moves the row being built, still unfinished, into rows of its own.
    pub fn split_off_unfinished(&mut self) -> Self {
        let start = self.start(self.len());
        let (indices, values) = (self.indices.split_off(start), self.values.split_off(start));
        Self { ends: Vec::new(), indices, values }
    }

    /// Adds a row from its entries.
    pub fn push_row(&mut self, entries: impl IntoIterator<Item = (u32, f32)>) {
        entries.into_iter().for_each(|(index, value)| self.push_entry(index, value));
        self.end_row();
    }

    /// Adds a copy of `row`.
    #[inline]
    pub fn push(&mut self, row: SparseRow<'_>) {
        assert_eq!(row.indices.len(), row.values.len(), "one value for each index");
        self.indices.extend_from_slice(row.indices);
        self.values.extend_from_slice(row.values);
        self.end_row();
    }

    /// Makes room to grow to `factor` times the present size, if there is memory for that.
    pub fn reserve_times(&mut self, factor: usize) {
        reserve_times(&mut self.ends, factor);
        reserve_times(&mut self.indices, factor);
        reserve_times(&mut self.values, factor);
    }

    /// Removes every row, and keeps the memory.
    pub fn clear(&mut self) {
        self.ends.clear();
        self.indices.clear();
        self.values.clear();
    }
}

/// As [`SparseRows::reserve_times`], for a vector that goes with some rows.
pub fn reserve_times<T>(items: &mut Vec<T>, factor: usize) {
    // Without the room, the vector grows by steps as ever.
    let _ = items.try_reserve_exact(items.len().saturating_mul(factor.saturating_sub(1)));
}

impl<'a> Extend<SparseRow<'a>> for SparseRows {
    fn extend<I: IntoIterator<Item = SparseRow<'a>>>(&mut self, rows: I) {
        rows.into_iter().for_each(|row| self.push(row));
    }
}

impl<'a> FromIterator<SparseRow<'a>> for SparseRows {
    fn from_iter<I: IntoIterator<Item = SparseRow<'a>>>(rows: I) -> Self {
        let mut all = Self::new();
        all.extend(rows);
        all
    }
}
