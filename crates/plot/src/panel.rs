//! One chart of a figure.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use crate::style::{self, Area, CHARACTER_WIDTH, Drawn, FAINT_INK, GRID, INK, LABEL_SIZE};
use crate::{Axis, Point, Series};

/// A line with more points than this has no markers.
const MAX_MARKERS: usize = 16;
const TITLE_HEIGHT: u32 = 26;
const CHART_SIZE: (u32, u32) = (440, 324);
const IMAGE_SIZE: (u32, u32) = (122, 122 + TITLE_HEIGHT);
const BAR_HEIGHT: u32 = 22;
const AXIS_HEIGHT: u32 = 44;

/// One chart: lines, bars or an image.
#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    title: String,
    content: Content,
}

#[derive(Clone, Debug, PartialEq)]
enum Content {
    Lines { x: Axis, y: Axis, series: Vec<Series> },
    Bars { axis: Axis, bars: Vec<(String, f64, f64)> },
    Image { width: usize, values: Vec<f64> },
}

impl Panel {
    fn new(title: &str, content: Content) -> Self {
        Self { title: style::printable(title), content }
    }

    /// Lines, each with a band for its spread.
    pub fn lines(title: impl AsRef<str>, x: Axis, y: Axis, mut series: Vec<Series>) -> Self {
        for line in &mut series {
            line.points.retain(|point| x.shows(point.x) && y.shows(point.y));
        }
        Self::new(title.as_ref(), Content::Lines { x, y, series })
    }

    /// Horizontal bars from `(name, value, spread)`, each ending in a dot and an error bar.
    ///
    /// The axis need not reach zero, so the bars are thin guides and the dots carry the values.
    pub fn bars(title: impl AsRef<str>, axis: Axis, bars: Vec<(String, f64, f64)>) -> Self {
        Self::new(title.as_ref(), Content::Bars { axis, bars })
    }

    /// A grid of `values`, row by row: red above zero, blue below, and white only at zero.
    pub fn image(title: impl AsRef<str>, width: usize, values: Vec<f64>) -> Self {
        Self::new(title.as_ref(), Content::Image { width: width.max(1), values })
    }

    pub(crate) fn series(&self) -> &[Series] {
        match &self.content {
            Content::Lines { series, .. } => series,
            _ => &[],
        }
    }

    pub(crate) fn size(&self) -> (u32, u32) {
        match &self.content {
            Content::Lines { .. } => CHART_SIZE,
            Content::Bars { bars, .. } => {
                (CHART_SIZE.0, TITLE_HEIGHT + AXIS_HEIGHT + BAR_HEIGHT * (bars.len() as u32 + 1))
            }
            Content::Image { .. } => IMAGE_SIZE,
        }
    }

    pub(crate) fn draw(&self, area: &Area<'_>, legend: &[&str]) -> Drawn {
        let (heading, body) = area.split_vertically(TITLE_HEIGHT);
        let centre = (area.dim_in_pixel().0 as i32 / 2, TITLE_HEIGHT as i32 / 2);
        heading.draw_text(
            &self.title,
            &style::anchored(LABEL_SIZE + 1, INK, HPos::Center),
            centre,
        )?;
        match &self.content {
            Content::Lines { x, y, series } => draw_lines(&body, x, y, series, legend),
            Content::Bars { axis, bars } => draw_bars(&body, axis, bars),
            Content::Image { width, values } => draw_image(&body, *width, values),
        }
    }
}

fn draw_lines(area: &Area<'_>, x: &Axis, y: &Axis, series: &[Series], legend: &[&str]) -> Drawn {
    let points = || series.iter().flat_map(|line| &line.points);
    let x_scale = x.fit(points().map(|point| point.x));
    let y_scale = y.fit(points().flat_map(|p| [p.y - p.spread, p.y, p.y + p.spread]));
    let mut chart = ChartBuilder::on(area)
        .margin_left(10)
        .margin_right(22)
        .margin_bottom(14)
        .x_label_area_size(AXIS_HEIGHT)
        .y_label_area_size(68)
        .build_cartesian_2d(x_scale, y_scale)?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(GRID)
        .axis_style(FAINT_INK)
        .label_style(style::font(LABEL_SIZE, INK))
        .x_desc(&x.label)
        .y_desc(&y.label)
        .draw()?;
    for Series { name, points } in series {
        let index = legend.iter().position(|entry| entry == name).unwrap_or(0);
        let colour = style::colour(index);
        let at = |side: f64| move |point: &Point| (point.x, point.y + side * point.spread);
        if points.iter().any(|point| point.spread > 0.0) {
            let outline: Vec<_> =
                points.iter().map(at(1.0)).chain(points.iter().rev().map(at(-1.0))).collect();
            chart.draw_series([Polygon::new(outline, colour.mix(0.1))])?;
        }
        let (path, pen) = (points.iter().map(at(0.0)), colour.stroke_width(2));
        if style::is_dashed(index) {
            chart.draw_series(DashedLineSeries::new(path.clone(), 6, 4, pen))?;
        } else {
            chart.draw_series(LineSeries::new(path.clone(), pen))?;
        }
        if points.len() <= MAX_MARKERS {
            chart.draw_series(path.map(|centre| Circle::new(centre, 3, colour.filled())))?;
        }
    }
    Ok(())
}

fn draw_bars(area: &Area<'_>, axis: &Axis, bars: &[(String, f64, f64)]) -> Drawn {
    let longest = bars.iter().map(|(name, ..)| name.chars().count()).max().unwrap_or(0);
    let name_width = (longest * CHARACTER_WIDTH + 16).min(CHART_SIZE.0 as usize / 2) as u32;
    let scale = axis.fit(bars.iter().flat_map(|(_, at, spread)| [at - spread, *at, at + spread]));
    let mut chart = ChartBuilder::on(area)
        .margin_right(22)
        .margin_left(name_width)
        .x_label_area_size(AXIS_HEIGHT)
        .build_cartesian_2d(scale, -(bars.len() as f64)..1.0)?;
    chart
        .configure_mesh()
        .disable_y_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(GRID)
        .axis_style(FAINT_INK)
        .label_style(style::font(LABEL_SIZE, INK))
        .x_desc(&axis.label)
        .draw()?;
    let (colour, left) = (style::colour(0), scale.range().start);
    for (row, &(ref name, value, spread)) in bars.iter().enumerate() {
        let y = -(row as f64);
        let label = Text::new(
            style::printable(name),
            (-8, 0),
            style::anchored(LABEL_SIZE, INK, HPos::Right),
        );
        let origin = chart.backend_coord(&(left, y));
        let corner = area.get_base_pixel();
        area.draw(&(EmptyElement::at((origin.0 - corner.0, origin.1 - corner.1)) + label))?;
        if axis.shows(value) {
            let guide = PathElement::new([(left, y), (value, y)], colour.mix(0.25).stroke_width(6));
            let error =
                PathElement::new([(value - spread, y), (value + spread, y)], INK.stroke_width(2));
            chart.draw_series([guide, error])?;
            chart.draw_series([Circle::new((value, y), 4, colour.filled())])?;
        }
    }
    Ok(())
}

fn draw_image(area: &Area<'_>, width: usize, values: &[f64]) -> Drawn {
    let height = values.len().div_ceil(width);
    let side = ((IMAGE_SIZE.0 as usize - 8) / width.max(height)).max(1) as i32;
    let left = (area.dim_in_pixel().0 as i32 - side * width as i32) / 2;
    let largest = values.iter().fold(0.0, |largest, value| value.abs().max(largest));
    for (index, value) in values.iter().enumerate().filter(|(_, value)| value.abs() > 0.0) {
        let (x, y) = (left + side * (index % width) as i32, side * (index / width) as i32);
        // Even the smallest value is tinted, so that white means an exact zero.
        let fade = (225.0 * (1.0 - value.abs() / largest)) as u8;
        let colour =
            if *value > 0.0 { RGBColor(235, fade, fade) } else { RGBColor(fade, fade, 235) };
        area.draw(&Rectangle::new([(x, y), (x + side, y + side)], colour.filled()))?;
    }
    area.draw(&Rectangle::new(
        [(left, 0), (left + side * width as i32, side * height as i32)],
        FAINT_INK,
    ))
}
