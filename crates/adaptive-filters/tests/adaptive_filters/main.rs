//! The filters and the canceller, on generated signals.

mod allocation;
mod call;
mod filters;
mod hard_calls;
mod streaming;
