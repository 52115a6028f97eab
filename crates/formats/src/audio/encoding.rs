//! How a sample is stored.

/// The sample formats of a WAV file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// 8-bit PCM, offset by 128.
    Unsigned8,
    /// 16-bit PCM.
    Int16,
    /// 24-bit PCM.
    Int24,
    /// 32-bit PCM, of which `f32` keeps 24 significant bits.
    Int32,
    /// IEEE single precision.
    Float32,
    /// IEEE double precision.
    Float64,
    /// G.711 A-law.
    ALaw,
    /// G.711 µ-law.
    MuLaw,
}

impl Encoding {
    pub(super) const ALL: [Self; 8] = [
        Self::Unsigned8,
        Self::Int16,
        Self::Int24,
        Self::Int32,
        Self::Float32,
        Self::Float64,
        Self::ALaw,
        Self::MuLaw,
    ];

    /// The format tag of the header.
    pub(super) fn tag(self) -> u16 {
        match self {
            Self::Unsigned8 | Self::Int16 | Self::Int24 | Self::Int32 => 1,
            Self::Float32 | Self::Float64 => 3,
            Self::ALaw => 6,
            Self::MuLaw => 7,
        }
    }

    /// The bytes in a sample.
    pub fn size(self) -> usize {
        match self {
            Self::Unsigned8 | Self::ALaw | Self::MuLaw => 1,
            Self::Int16 => 2,
            Self::Int24 => 3,
            Self::Int32 | Self::Float32 => 4,
            Self::Float64 => 8,
        }
    }

    pub(super) fn decode(self, bytes: &[u8], samples: &mut [f32]) {
        fn each<const N: usize>(
            bytes: &[u8],
            samples: &mut [f32],
            decode: impl Fn([u8; N]) -> f32,
        ) {
            samples
                .iter_mut()
                .zip(bytes.as_chunks().0)
                .for_each(|(sample, &bytes)| *sample = decode(bytes));
        }
        let pcm = |bytes| i32::from_le_bytes(bytes) as f32 / 2_147_483_648.0;
        match self {
            Self::Unsigned8 => each(bytes, samples, |[a]| pcm([0, 0, 0, a ^ 0x80])),
            Self::Int16 => {
                each(bytes, samples, |bytes| f32::from(i16::from_le_bytes(bytes)) / 32_768.0)
            }
            Self::Int24 => each(bytes, samples, |[a, b, c]| pcm([0, a, b, c])),
            Self::Int32 => each(bytes, samples, pcm),
            Self::Float32 => each(bytes, samples, f32::from_le_bytes),
            Self::Float64 => each(bytes, samples, |bytes| f64::from_le_bytes(bytes) as f32),
            Self::ALaw => each(bytes, samples, |[code]| A_LAW.expand(code)),
            Self::MuLaw => each(bytes, samples, |[code]| MU_LAW.expand(code)),
        }
    }

    /// Rounds to the nearest value, and saturates at full scale unless the format is floating.
    pub(super) fn encode(self, samples: &[f32], bytes: &mut [u8]) {
        fn each<const N: usize>(
            samples: &[f32],
            bytes: &mut [u8],
            encode: impl Fn(f32) -> [u8; N],
        ) {
            bytes
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(samples)
                .for_each(|(bytes, &sample)| *bytes = encode(sample));
        }
        match self {
            Self::Unsigned8 => each(samples, bytes, |sample| [pcm::<1>(sample)[0] ^ 0x80]),
            Self::Int16 => each(samples, bytes, pcm::<2>),
            Self::Int24 => each(samples, bytes, pcm::<3>),
            Self::Int32 => each(samples, bytes, pcm::<4>),
            Self::Float32 => each(samples, bytes, f32::to_le_bytes),
            Self::Float64 => each(samples, bytes, |sample| f64::from(sample).to_le_bytes()),
            Self::ALaw => each(samples, bytes, |sample| [A_LAW.compress(sample)]),
            Self::MuLaw => each(samples, bytes, |sample| [MU_LAW.compress(sample)]),
        }
    }
}

/// The nearest signed integer of `N` bytes.
#[inline]
fn pcm<const N: usize>(sample: f32) -> [u8; N] {
    // Adding 1.5·2⁵² rounds to an integer and leaves it in the low bits, with no library call.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let scale = (1u64 << (8 * N - 1)) as f64;
    let bytes = ((f64::from(sample) * scale).clamp(-scale, scale - 1.0) + ROUNDER).to_le_bytes();
    std::array::from_fn(|index| bytes[index])
}

/// A G.711 law. The top bit of a code is set for positive values.
struct Law {
    /// The bits of a code that are stored inverted.
    inverted: u8,
    /// The magnitude, out of 32,768, of a segment and a step within it.
    magnitude: fn(u16, u16) -> u16,
}

const A_LAW: Law = Law {
    inverted: 0x55,
    magnitude: |segment, step| {
        if segment == 0 { 16 * step + 8 } else { (8 * step + 132) << segment }
    },
};
const MU_LAW: Law =
    Law { inverted: 0x7f, magnitude: |segment, step| ((8 * step + 132) << segment) - 132 };

impl Law {
    fn level(&self, rank: u8) -> f32 {
        f32::from((self.magnitude)((rank >> 4).into(), (rank & 15).into())) / 32_768.0
    }

    fn expand(&self, code: u8) -> f32 {
        let level = self.level((code ^ self.inverted) & 0x7f);
        if code >= 0x80 { level } else { -level }
    }

    fn compress(&self, sample: f32) -> u8 {
        let rank = (0..7).rev().fold(0, |rank, bit| {
            let higher = rank | 1 << bit;
            let is_nearer = 2.0 * sample.abs() > self.level(higher - 1) + self.level(higher);
            if is_nearer { higher } else { rank }
        });
        rank ^ self.inverted | u8::from(sample.is_sign_positive()) << 7
    }
}
