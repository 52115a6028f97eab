//! IDX, the binary arrays of MNIST: a file of items, and perhaps a file of their labels.

use std::io::Read;

use super::Examples;
use crate::{Error, Input, Result};

/// The most numbers in one item: a picture of 4096 by 4096.
const MAX_ITEM: u64 = 1 << 24;

/// About how many bytes are read at a time.
const BATCH_BYTES: usize = 256 << 10;

/// One IDX file, whose first dimension counts its items.
struct Array {
    input: Input,
    /// Reads one big-endian number of `size` bytes.
    decode: fn(&[u8]) -> f64,
    is_bytes: bool,
    size: usize,
    items: u64,
    item_len: usize,
}

impl Array {
    fn new(mut input: Input) -> Result<Self> {
        fn array<const N: usize>(bytes: &[u8]) -> [u8; N] {
            bytemuck::pod_read_unaligned(bytes)
        }
        let [0, 0, kind, rank @ 1..=255] = *input.peek(4)? else {
            return Err(input.error("this is not an IDX array"));
        };
        let (size, decode): (usize, fn(&[u8]) -> f64) = match kind {
            0x08 => (1, |bytes| bytes[0].into()),
            0x09 => (1, |bytes| bytes[0].cast_signed().into()),
            0x0b => (2, |bytes| i16::from_be_bytes(array(bytes)).into()),
            0x0c => (4, |bytes| i32::from_be_bytes(array(bytes)).into()),
            0x0d => (4, |bytes| f32::from_be_bytes(array(bytes)).into()),
            0x0e => (8, |bytes| f64::from_be_bytes(array(bytes))),
            _ => return Err(input.error(format_args!("IDX has no type of number {kind}"))),
        };
        let mut found = Self { input, decode, is_bytes: kind == 0x08, size, items: 0, item_len: 0 };
        let header = found.read(4 + 4 * usize::from(rank))?;
        let mut shape =
            header[4..].chunks(4).map(|bytes| u64::from(u32::from_be_bytes(array(bytes))));
        found.items = shape.next().unwrap_or(0);
        match shape.fold(1, u64::saturating_mul) {
            len @ 1..=MAX_ITEM => Ok(Self { item_len: len as usize, ..found }),
            len => Err(found.input.error(format_args!(
                "an item has {len} numbers; from 1 to {MAX_ITEM} are allowed"
            ))),
        }
    }

    fn read(&mut self, length: usize) -> Result<Vec<u8>> {
        let bytes = self.read_up_to(length)?;
        if bytes.len() < length {
            return Err(self
                .input
                .error("the file is cut short: it holds less than its header says"));
        }
        Ok(bytes)
    }

    fn read_up_to(&mut self, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.min(BATCH_BYTES));
        let read = self.input.by_ref().take(length as u64).read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|failure| Error::io(self.input.name(), failure))
    }

    /// Reading to the end also makes gzip check its sum.
    fn finish(&mut self) -> Result<()> {
        if self.read_up_to(1)?.is_empty() {
            return Ok(());
        }
        Err(self.input.error("the file holds more than its header says"))
    }
}

/// An iterator over the items of an IDX file, as rows whose features count from 0.
pub struct Idx {
    items: Array,
    labels: Option<Array>,
    done: u64,
}

impl Idx {
    /// Reads the headers.
    ///
    /// # Errors
    /// If either input is not IDX, or there is not one label for each item.
    pub fn new(items: Input, labels: Option<Input>) -> Result<Self> {
        let (items, labels) = (Array::new(items)?, labels.map(Array::new).transpose()?);
        match &labels {
            Some(labels) if labels.item_len != 1 => Err(labels
                .input
                .error("a file of labels has one number an item; is this the data?")),
            Some(labels) if labels.items != items.items => Err(labels.input.error(format_args!(
                "there are {} labels for {} items",
                labels.items, items.items
            ))),
            _ => Ok(Self { items, labels, done: 0 }),
        }
    }

    fn read_batch(&mut self) -> Result<Examples> {
        let Array { decode, is_bytes, size, item_len, items: all, .. } = self.items;
        let count = (all - self.done).min((BATCH_BYTES / (size * item_len)).max(1) as u64) as usize;
        let mut examples = Examples::new(self.items.input.name().clone());
        let (mut indices, mut values) = (Vec::new(), Vec::new());
        for (item, number) in
            self.items.read(count * size * item_len)?.chunks(size * item_len).zip(self.done + 1..)
        {
            indices.resize(item_len, 0);
            values.resize(item_len, 0.0);
            let mut len = 0;
            let mut put = |(index, value): (u32, f32)| {
                (indices[len], values[len]) = (index, value);
                len += usize::from(value != 0.0);
            };
            if is_bytes {
                (0..).zip(item.iter().copied().map(f32::from)).for_each(put);
            } else {
                (0..).zip(item.chunks(size).map(|bytes| decode(bytes) as f32)).for_each(&mut put);
                if !values[..len].iter().all(|value| value.is_finite()) {
                    return Err(self
                        .items
                        .input
                        .error(format_args!("item {number} holds a number that is not finite")));
                }
            }
            examples.rows.push(numerics::sparse::SparseRow {
                indices: &indices[..len],
                values: &values[..len],
            });
        }
        let labels =
            self.labels.as_mut().map(|labels| labels.read(count * labels.size)).transpose()?;
        for at in 0..count {
            let label = self.labels.as_ref().zip(labels.as_ref()).map(|(array, bytes)| {
                (array.decode)(&bytes[at * array.size..][..array.size]).to_string()
            });
            self.done += 1;
            examples.describe(label.unwrap_or_default().as_bytes(), b"", 1.0, self.done);
        }
        if self.done == all {
            self.items.finish()?;
            self.labels.as_mut().map(Array::finish).transpose()?;
        }
        Ok(examples)
    }
}

impl Iterator for Idx {
    type Item = Result<Examples>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.done < self.items.items)
            .then(|| self.read_batch().inspect_err(|_| self.done = u64::MAX))
    }
}
