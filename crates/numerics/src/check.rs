//! Checking settings at a crate's boundary, and saved values as they are loaded.

/// The checks of numbers, for an error that can say that one is out of range.
///
/// Each returns what it was given, or an error that names the setting and its legal range.
pub trait Check: Sized {
    /// The error for a `value` of the setting `name`. `range` is worded to follow "must be".
    fn out_of_range(name: &'static str, value: f64, range: &'static str) -> Self;

    /// Phrase `is_legal` as acceptance, so that NaN fails it.
    fn check(
        name: &'static str,
        value: f64,
        is_legal: bool,
        range: &'static str,
    ) -> Result<f64, Self> {
        if is_legal { Ok(value) } else { Err(Self::out_of_range(name, value, range)) }
    }

    /// Neither infinite nor NaN.
    fn check_finite(name: &'static str, value: f64) -> Result<f64, Self> {
        Self::check(name, value, value.is_finite(), "finite")
    }

    /// Each one finite.
    fn check_all_finite(name: &'static str, values: &[f64]) -> Result<(), Self> {
        values.iter().try_for_each(|&value| Self::check_finite(name, value).map(drop))
    }

    /// Finite and above zero.
    fn check_positive(name: &'static str, value: f64) -> Result<f64, Self> {
        Self::check(name, value, value > 0.0 && value.is_finite(), "in (0, ∞)")
    }

    /// Finite and not below zero.
    fn check_non_negative(name: &'static str, value: f64) -> Result<f64, Self> {
        Self::check(name, value, value >= 0.0 && value.is_finite(), "in [0, ∞)")
    }

    /// At least 1.
    fn check_count(name: &'static str, count: usize) -> Result<usize, Self> {
        Self::check(name, count as f64, count > 0, "at least 1").map(|_| count)
    }
}

/// Completes a derive with `#[serde(remote = "Self")]`, so that a loaded value must pass `$check`:
/// a function from a reference to it to a `Result<(), impl Display>`. By default its `is_sound`
/// must hold.
#[macro_export]
macro_rules! checked_serde {
    ($type:ty, $check:expr) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let value = Self::deserialize(deserializer)?;
                $check(&value).map(|()| value).map_err(serde::de::Error::custom)
            }
        }
    };
    ($type:ty) => {
        $crate::checked_serde!($type, |value: &$type| {
            value.is_sound().then_some(()).ok_or("its parts do not fit together")
        });
    };
}
