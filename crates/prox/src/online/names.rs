//! Reading and writing the choices that people name.

/// Gives an enum `ALL`, `name`, `Display` and `FromStr`. Case, hyphens and underscores are free.
macro_rules! named {
    ($type:ident, $what:literal, { $($variant:ident => $name:literal),+ $(,)? }) => {
        impl $type {
            /// Every choice.
            pub const ALL: [Self; [$($name),+].len()] = [$(Self::$variant),+];

            /// The name that `parse` reads.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = String;

            fn from_str(name: &str) -> Result<Self, String> {
                let letters = |name: &str| name.replace(['-', '_'], "").to_lowercase();
                let found = Self::ALL.into_iter().find(|one| letters(one.name()) == letters(name));
                let choices = || Self::ALL.map(Self::name).join(", ");
                found.ok_or_else(|| format!("{name:?} is no {}; choose from {}", $what, choices()))
            }
        }
    };
}
pub(super) use named;
