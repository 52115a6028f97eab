//! A grid of panels under a title and one legend.

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use crate::Panel;
use crate::style::{self, Area, CHARACTER_WIDTH, Drawn, FAINT_INK, INK, LABEL_SIZE};

const LINE_HEIGHT: u32 = 22;
const INDENT: i32 = 12;
const SWATCH_WIDTH: i32 = 22;

/// A complete picture. All text is escaped, so it may come from users.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    title: String,
    caption: String,
    panels: Vec<Panel>,
    columns: usize,
    panel_width: Option<u32>,
}

impl Figure {
    /// A figure with its panels two to a row.
    pub fn new(title: impl AsRef<str>, panels: Vec<Panel>) -> Self {
        let title = style::printable(title.as_ref());
        Self { title, caption: String::new(), panels, columns: 2, panel_width: None }
    }

    /// Adds a line under the title, such as the name of the data.
    #[must_use]
    pub fn with_caption(self, caption: impl AsRef<str>) -> Self {
        Self { caption: style::printable(caption.as_ref()), ..self }
    }

    /// Puts this many panels in a row.
    #[must_use]
    pub fn with_columns(self, columns: usize) -> Self {
        Self { columns, ..self }
    }

    /// Makes each panel this many pixels wide.
    #[must_use]
    pub fn with_panel_width(self, pixels: u32) -> Self {
        Self { panel_width: Some(pixels), ..self }
    }

    /// The figure as an `<svg>` element, which is also a complete file.
    pub fn to_svg(&self) -> String {
        let columns = self.columns.min(self.panels.len()).max(1);
        let rows = self.panels.len().div_ceil(columns).max(1);
        let widest = |(width, height): (u32, u32), (w, h)| (width.max(w), height.max(h));
        let (panel_width, panel_height) = self.panels.iter().map(Panel::size).fold((1, 1), widest);
        let width = (self.panel_width.unwrap_or(panel_width) * columns as u32).max(440);
        let mut legend: Vec<&str> = Vec::new();
        for series in self.panels.iter().flat_map(Panel::series) {
            if !series.name.is_empty() && !legend.contains(&series.name.as_str()) {
                legend.push(&series.name);
            }
        }
        let heading = Heading::lay_out(self, &legend, width);
        let mut svg = String::new();
        let draw = |area: Area<'_>| {
            area.fill(&WHITE)?;
            let (top, body) = area.split_vertically(heading.height);
            heading.draw(&top)?;
            for (panel, area) in self.panels.iter().zip(body.split_evenly((rows, columns))) {
                panel.draw(&area, &legend)?;
            }
            area.present()
        };
        let size = (width, heading.height + panel_height * rows as u32 + 6);
        draw(SVGBackend::with_string(&mut svg, size).into_drawing_area())
            .expect("a string takes any write");
        svg
    }
}

/// The title, caption and legend, wrapped to the figure's width.
struct Heading {
    texts: Vec<(String, TextStyle<'static>, (i32, i32))>,
    swatches: Vec<(i32, i32)>,
    height: u32,
}

impl Heading {
    fn lay_out(figure: &Figure, legend: &[&str], width: u32) -> Self {
        let (mut texts, mut swatches, mut y) = (Vec::new(), Vec::new(), -6);
        for (text, size, colour) in
            [(&figure.title, 19, INK), (&figure.caption, LABEL_SIZE, FAINT_INK)]
        {
            let fits = (width * LABEL_SIZE / size) as usize / CHARACTER_WIDTH;
            for line in textwrap::wrap(text, fits).into_iter().filter(|line| !line.is_empty()) {
                y += LINE_HEIGHT as i32;
                texts.push((
                    line.into_owned(),
                    style::anchored(size, colour, HPos::Left),
                    (INDENT, y),
                ));
            }
        }
        let mut x = width as i32;
        for name in legend {
            let length = SWATCH_WIDTH + (name.chars().count() * CHARACTER_WIDTH) as i32 + 20;
            if x + length > width as i32 {
                (x, y) = (INDENT, y + LINE_HEIGHT as i32);
            }
            swatches.push((x, y));
            let font = style::anchored(LABEL_SIZE, INK, HPos::Left);
            texts.push((style::printable(name), font, (x + SWATCH_WIDTH + 5, y)));
            x += length;
        }
        Self { texts, swatches, height: (y + 14) as u32 }
    }

    fn draw(&self, area: &Area<'_>) -> Drawn {
        for (index, &(x, y)) in self.swatches.iter().enumerate() {
            let (path, pen) =
                ([(x, y), (x + SWATCH_WIDTH, y)], style::colour(index).stroke_width(3));
            if style::is_dashed(index) {
                area.draw(&DashedPathElement::new(path, 6, 3, pen))?;
            } else {
                area.draw(&PathElement::new(path, pen))?;
            }
        }
        self.texts.iter().try_for_each(|(text, font, at)| area.draw_text(text, font, *at))
    }
}
