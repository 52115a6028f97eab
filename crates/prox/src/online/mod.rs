//! Linear models learnt from a stream, one sample at a time.
//!
//! | To | Use |
//! |---|---|
//! | Run a published [`Method`] exactly, at fixed settings | [`Learner`] |
//! | Run PDA or APFBS on a window of dense samples that you keep | [`Proportionate`] |

/// Implements serde for a type that derives it with `remote = "Self"`, refusing what fails the
/// type's `is_sound`, so that no saved model can cause a panic.
macro_rules! checked_serde {
    ($type:ty) => {
        impl Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let sound = Some(Self::deserialize(deserializer)?).filter(Self::is_sound);
                sound.ok_or_else(|| serde::de::Error::custom("its parts do not fit together"))
            }
        }
    };
}

mod cost;
mod flat;
mod history;
mod lazy;
mod learner;
mod method;
mod momentum;
mod proportionate;
mod rules;
mod settings;
mod table;
mod window;

pub use cost::Cost;
pub use learner::{Learner, Sample};
pub use method::Method;
pub use numerics::sparse::{SparseRow, SparseRows};
pub use proportionate::Proportionate;
pub use settings::Settings;
pub use window::{MAX_WINDOW, WindowSystem};
