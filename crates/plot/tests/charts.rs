//! What a reader of the SVG relies on.

use plot::{Axis, Figure, Panel, Series};

fn texts(svg: &str) -> Vec<&str> {
    let elements = svg.split("<text").skip(1);
    elements.map(|rest| rest.split(['>', '<']).nth(1).unwrap().trim()).collect()
}

#[test]
fn markup_in_any_label_stays_text() {
    let text = "<script>a&b\u{1}</script>";
    let line = Series::line(text, [(0.0, 1.0), (1.0, 2.0)]);
    let panels = vec![
        Panel::lines(text, Axis::named(text, [text, text]), Axis::linear(text), vec![line]),
        Panel::bars(text, Axis::linear(text), vec![(text.to_owned(), 1.0, 0.1)]),
        Panel::image(text, 2, vec![1.0, 0.0, -1.0, 0.5]),
    ];
    let svg = Figure::new(text, panels).with_caption(text).to_svg();
    assert!(!svg.contains("<script") && !svg.contains('\u{1}'));
    assert_eq!(svg.matches("&lt;script&gt;a&amp;b").count(), 12);
}

#[test]
fn ticks_are_round_and_short() {
    let line = Series::line("", [(0.0, 1e-3), (50_000.0, 100.0)]);
    let panel = Panel::lines("", Axis::linear(""), Axis::log(""), vec![line]);
    let svg = Figure::new("", vec![panel]).to_svg();
    for tick in ["0", "10k", "50k", "0.001", "0.1", "100"] {
        assert!(texts(&svg).contains(&tick), "no {tick} in {:?}", texts(&svg));
    }
}

#[test]
fn values_that_cannot_be_shown_are_left_out() {
    let awkward = [f64::NAN, f64::INFINITY, f64::MAX, 0.0, -1.0, 3.0];
    for values in [&awkward[..], &[], &[3.0, 3.0]] {
        let line = Series::line("a", values.iter().map(|&y| (1.0, y)));
        let panel = Panel::lines("", Axis::linear(""), Axis::log(""), vec![line]);
        let svg = Figure::new("", vec![panel]).to_svg();
        assert_eq!(svg.matches("<circle").count(), values.iter().filter(|&&y| y == 3.0).count());
    }
}
