//! Colours and type.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub(crate) type Area<'a> = DrawingArea<SVGBackend<'a>, plotters::coord::Shift>;
pub(crate) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(crate) const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
pub(crate) const FAINT_INK: RGBColor = RGBColor(0x66, 0x66, 0x66);
pub(crate) const GRID: RGBColor = RGBColor(0xe6, 0xe6, 0xe6);
pub(crate) const LABEL_SIZE: u32 = 14;
/// A generous mean width of a character at [`LABEL_SIZE`]: no font is at hand to measure.
pub(crate) const CHARACTER_WIDTH: usize = 7;

/// Okabe and Ito's colours, which colour-blind readers can tell apart, then some of Paul Tol's.
const PALETTE: [u32; 12] = [
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000, 0x882255, 0x999933,
    0x332288, 0x888888, 0x44aa99,
];

pub(crate) fn colour(index: usize) -> RGBColor {
    let [_, red, green, blue] = PALETTE[index % PALETTE.len()].to_be_bytes();
    RGBColor(red, green, blue)
}

/// Once the colours run out, lines are told apart by dashes.
pub(crate) fn is_dashed(index: usize) -> bool {
    index / PALETTE.len() % 2 == 1
}

pub(crate) fn font(size: u32, colour: RGBColor) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&colour)
}

pub(crate) fn anchored(size: u32, colour: RGBColor, side: HPos) -> TextStyle<'static> {
    font(size, colour).pos(Pos::new(side, VPos::Center))
}

/// `text` without control characters, most of which XML cannot hold even when escaped.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
