//! The data of a chart.

/// A value, with its spread above and below.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// The horizontal position.
    pub x: f64,
    /// The vertical position.
    pub y: f64,
    /// Half the height of the band or error bar; 0 for none.
    pub spread: f64,
}

impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Self {
        Self { x, y, spread: 0.0 }
    }
}

impl From<(f64, f64, f64)> for Point {
    fn from((x, y, spread): (f64, f64, f64)) -> Self {
        Self { x, y, spread }
    }
}

/// Named points, joined by a line. Points that an axis cannot show, such as NaN, are left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub(crate) name: String,
    pub(crate) points: Vec<Point>,
}

impl Series {
    /// A line through `(x, y)` or `(x, y, spread)` points. An empty name stays out of the legend.
    pub fn line(
        name: impl Into<String>,
        points: impl IntoIterator<Item = impl Into<Point>>,
    ) -> Self {
        Self { name: name.into(), points: points.into_iter().map(Into::into).collect() }
    }
}
