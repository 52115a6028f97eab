//! Storage aligned and padded for whole vectors.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The logical width of every vector.
pub const LANES: usize = 16;

/// One vector's worth of numbers, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C, align(64))]
pub struct Block(pub [f32; LANES]);

impl Block {
    /// All zeros.
    pub const ZERO: Self = Self([0.0; LANES]);

    /// Loads the block into a vector.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    /// Overwrites the block with `vector`.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: f32x16<S>) {
        vector.store_array(&mut self.0);
    }
}

/// The number of blocks that hold `length` numbers.
#[inline]
pub const fn blocks_for(length: usize) -> usize {
    length.div_ceil(LANES)
}

/// The numbers in `blocks`, padding included.
#[inline(always)]
pub fn flat(blocks: &[Block]) -> &[f32] {
    bytemuck::must_cast_slice(blocks)
}

/// The numbers in `blocks`, padding included.
#[inline(always)]
pub fn flat_mut(blocks: &mut [Block]) -> &mut [f32] {
    bytemuck::must_cast_slice_mut(blocks)
}

/// Rows of a large matrix are read in no order, and with small pages each read misses the
/// processor's table of pages.
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 1 << 21;
        let start = memory.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            #[allow(unsafe_code)]
            // SAFETY: the range lies within `memory`, and this advice changes no value. A refusal
            // only leaves the pages small.
            unsafe {
                libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE);
            }
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = memory;
}

/// A row-major matrix whose rows are padded to whole blocks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlockMatrix {
    blocks: Vec<Block>,
    rows: usize,
    columns: usize,
}

impl BlockMatrix {
    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let mut matrix = Self::default();
        matrix.reshape(rows, columns);
        matrix
    }

    /// Changes the shape, reusing the memory. With the same columns, rows that stay keep their
    /// values; otherwise the values are stale. Memory that is new to the matrix holds zeros.
    #[inline]
    pub fn reshape(&mut self, rows: usize, columns: usize) {
        let needed = rows * blocks_for(columns);
        if self.blocks.len() < needed {
            self.blocks.reserve(needed - self.blocks.len());
            ask_for_huge_pages(self.blocks.spare_capacity_mut());
            self.blocks.resize(needed, Block::ZERO);
        }
        (self.rows, self.columns) = (rows, columns);
    }

    /// As [`reshape`](Self::reshape), for a matrix that is about to be overwritten. All its values
    /// are stale, so growing never holds the old memory and the new at once.
    pub fn recycle(&mut self, rows: usize, columns: usize) {
        let needed = rows * blocks_for(columns);
        if self.blocks.capacity() < needed {
            self.blocks = Vec::new();
            self.blocks.reserve(needed + needed / 4);
        }
        self.reshape(rows, columns);
    }

    /// The number of rows.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns, without the padding.
    #[inline(always)]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of blocks in a row.
    #[inline(always)]
    pub fn width(&self) -> usize {
        blocks_for(self.columns)
    }

    /// The blocks of one row.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Block] {
        let width = self.width();
        &self.blocks[row * width..][..width]
    }

    /// The blocks of one row.
    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [Block] {
        let width = self.width();
        &mut self.blocks[row * width..][..width]
    }

    /// The numbers of one row, without the padding.
    #[inline(always)]
    pub fn values(&self, row: usize) -> &[f32] {
        &flat(self.row(row))[..self.columns]
    }

    /// The numbers of one row, without the padding.
    #[inline(always)]
    pub fn values_mut(&mut self, row: usize) -> &mut [f32] {
        let columns = self.columns;
        &mut flat_mut(self.row_mut(row))[..columns]
    }

    /// Every block, row after row.
    #[inline(always)]
    pub fn blocks(&self) -> &[Block] {
        &self.blocks[..self.rows * self.width()]
    }

    /// Every block, row after row.
    #[inline(always)]
    pub fn blocks_mut(&mut self) -> &mut [Block] {
        let used = self.rows * self.width();
        &mut self.blocks[..used]
    }
}

/// Stored as the rows, the columns and every number, padding included.
impl Serialize for BlockMatrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.rows, self.columns, flat(self.blocks())).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for BlockMatrix {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (rows, columns, values) = <(usize, usize, Vec<f32>)>::deserialize(deserializer)?;
        let (blocks, rest) = values.as_chunks();
        if !rest.is_empty() || rows.checked_mul(blocks_for(columns)) != Some(blocks.len()) {
            return Err(de::Error::custom("a matrix does not match its shape"));
        }
        Ok(Self { blocks: blocks.iter().copied().map(Block).collect(), rows, columns })
    }
}
