//! Charts as SVG.
//!
//! A [`Figure`] is a grid of [`Panel`]s under one legend. A series keeps its colour across panels.
//!
//! ```
//! use plot::{Axis, Figure, Panel, Series};
//!
//! let squares = Series::line("squares", (1..=5).map(|x| (f64::from(x), f64::from(x * x))));
//! let panel = Panel::lines("Growth", Axis::linear("x"), Axis::log("y"), vec![squares]);
//! assert!(Figure::new("An example", vec![panel]).to_svg().starts_with("<svg"));
//! ```

mod axis;
mod figure;
mod panel;
mod series;
mod style;

pub use axis::Axis;
pub use figure::Figure;
pub use panel::Panel;
pub use series::{Point, Series};
