//! A labelled row in few bytes, since fresh memory is most of what a shuffle costs.
//!
//! After a byte for the fold and one for the forms come the label's code, the weight unless it is 1,
//! the indices and the values. Nothing is lost, and the byte order is the machine's.

use numerics::sparse::SparseRow;

use super::census::Code;

/// The bits of the byte of forms.
const HAS_VALUE: u8 = 1;
const HAS_WEIGHT: u8 = 2;
const SHORT_INDICES: u8 = 4;
const ALL_ONES: u8 = 8;
/// The low half of every value is zero, as it is for whole numbers up to 256.
const SHORT_VALUES: u8 = 16;

#[inline(always)]
fn put<T: Copy, const N: usize>(bytes: &mut Vec<u8>, items: &[T], encode: impl Fn(T) -> [u8; N]) {
    bytes.extend(items.iter().flat_map(|&item| encode(item)));
}

/// Overwrites `bytes` with the row.
#[inline]
pub(super) fn pack(bytes: &mut Vec<u8>, fold: u8, row: SparseRow<'_>, code: Code, weight: f32) {
    let index_bits = row.indices.iter().fold(0, |bits, index| bits | index);
    let changed_bits =
        row.values.iter().fold(0, |bits, value| bits | (value.to_bits() ^ 1_f32.to_bits()));
    let flag = |flag: u8, is_set: bool| flag * u8::from(is_set);
    let forms = flag(HAS_VALUE, matches!(code, Code::Value(_)))
        | flag(HAS_WEIGHT, weight != 1.0)
        | flag(SHORT_INDICES, index_bits >> 16 == 0)
        | flag(ALL_ONES, changed_bits == 0)
        | flag(SHORT_VALUES, changed_bits << 16 == 0);
    bytes.clear();
    bytes.extend_from_slice(&[fold, forms]);
    match code {
        Code::Spelling(spelling) => bytes.extend_from_slice(&spelling.to_ne_bytes()),
        Code::Value(value) => bytes.extend_from_slice(&value.to_ne_bytes()),
    }
    if forms & HAS_WEIGHT != 0 {
        bytes.extend_from_slice(&weight.to_ne_bytes());
    }
    if forms & SHORT_INDICES != 0 {
        put(bytes, row.indices, |index| (index as u16).to_ne_bytes());
    } else {
        bytes.extend_from_slice(bytemuck::cast_slice(row.indices));
    }
    if forms & SHORT_VALUES == 0 {
        bytes.extend_from_slice(bytemuck::cast_slice(row.values));
    } else if forms & ALL_ONES == 0 {
        put(bytes, row.values, |value| ((value.to_bits() >> 16) as u16).to_ne_bytes());
    }
}

#[inline]
pub(super) fn fold(packed: &[u8]) -> u8 {
    packed[0]
}

/// The memory for unpacking rows.
#[derive(Default)]
pub(super) struct Unpacker {
    indices: Vec<u32>,
    values: Vec<f32>,
    ones: Vec<f32>,
}

#[inline(always)]
fn take<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
    let (taken, rest) = bytes.split_first_chunk().expect("the row is as it was packed");
    *bytes = rest;
    *taken
}

#[inline(always)]
fn get<T, const N: usize>(items: &mut Vec<T>, bytes: &[u8], decode: impl Fn([u8; N]) -> T) {
    items.clear();
    items.extend(bytes.as_chunks().0.iter().map(|&item| decode(item)));
}

impl Unpacker {
    /// The row, its label's code and its weight.
    #[inline]
    pub fn unpack(&mut self, mut packed: &[u8]) -> (SparseRow<'_>, Code, f64) {
        let [_, forms] = take(&mut packed);
        let has = |flag: u8| forms & flag != 0;
        let code = if has(HAS_VALUE) {
            Code::Value(f64::from_ne_bytes(take(&mut packed)))
        } else {
            Code::Spelling(u32::from_ne_bytes(take(&mut packed)))
        };
        let weight = if has(HAS_WEIGHT) { f32::from_ne_bytes(take(&mut packed)) } else { 1.0 };
        let width = |is_short: bool| if is_short { 2 } else { 4 };
        let index_width = width(has(SHORT_INDICES));
        let len =
            packed.len() / (index_width + if has(ALL_ONES) { 0 } else { width(has(SHORT_VALUES)) });
        let (indices, values) = packed.split_at(len * index_width);
        if has(SHORT_INDICES) {
            get(&mut self.indices, indices, |index| u16::from_ne_bytes(index).into());
        } else {
            get(&mut self.indices, indices, u32::from_ne_bytes);
        }
        if has(ALL_ONES) {
            self.ones.resize(self.ones.len().max(len), 1.0);
        } else if has(SHORT_VALUES) {
            get(&mut self.values, values, |half| {
                f32::from_bits(u32::from(u16::from_ne_bytes(half)) << 16)
            });
        } else {
            get(&mut self.values, values, f32::from_ne_bytes);
        }
        let values = if has(ALL_ONES) { &self.ones[..len] } else { &self.values };
        (SparseRow { indices: &self.indices, values }, code, weight.into())
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn packing_loses_nothing(
        entries in proptest::collection::vec((0..80_000_u32, proptest::sample::select(&[1.0_f32, 255.0, 0.1][..])), 0..4),
        weight in proptest::sample::select(&[1.0_f32, 0.3][..]),
        code in proptest::sample::select(&[Code::Spelling(70_000), Code::Value(0.1)][..]),
    ) {
        let (indices, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        let (row, mut bytes, mut unpacker) = (SparseRow { indices: &indices, values: &values }, Vec::new(), Unpacker::default());
        pack(&mut bytes, 3, row, code, weight);
        proptest::prop_assert_eq!((fold(&bytes), unpacker.unpack(&bytes)), (3, (row, code, weight.into())));
    }
}
