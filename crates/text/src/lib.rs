//! Raw text to term counts.
