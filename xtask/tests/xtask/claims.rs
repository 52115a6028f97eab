use xtask::Verdict::{DoesNotHold, Holds, Inconclusive};
use xtask::{Measure, Verdict};

#[test]
fn the_margin_is_that_of_the_t_table() {
    // Equal spreads and five trials each give 8 degrees of freedom, where t is 2.306.
    let measure = Measure::of([1.0, 2.0, 3.0, 4.0, 5.0]);
    assert!((measure.margin(measure, 0.95) - 2.306).abs() < 1e-3);
    // Against a constant there are 4, where t is 2.776.
    assert!((measure.margin(Measure::exactly(0.0), 0.95) - 2.776 * 0.5f64.sqrt()).abs() < 1e-3);
}

#[test]
fn only_a_difference_beyond_the_noise_decides() {
    let around =
        |centre: f64| Measure::of([-2.0, -1.0, 0.0, 1.0, 2.0].map(|offset| centre + offset));
    assert_eq!(Verdict::exceeds(around(2.4), around(0.0)), Holds);
    assert_eq!(Verdict::exceeds(around(2.2), around(0.0)), Inconclusive);
    assert_eq!(Verdict::exceeds(around(0.0), around(2.4)), DoesNotHold);
    assert_eq!(Verdict::exceeds_among(around(2.4), around(0.0), 9), Inconclusive);
    assert_eq!(Verdict::exceeds(Measure::of([9.0]), Measure::of([0.0])), Inconclusive);
    assert_eq!(Verdict::exceeds(Measure::of([1.0, 1.0]), Measure::of([0.0, 0.0])), Holds);
}

#[test]
fn verdicts_combine_as_three_valued_logic() {
    assert_eq!(Verdict::all([Holds, Inconclusive]), Inconclusive);
    assert_eq!(Verdict::all([Inconclusive, DoesNotHold, Holds]), DoesNotHold);
    assert_eq!(Verdict::any([Inconclusive, DoesNotHold, Holds]), Holds);
    assert_eq!(Verdict::any([DoesNotHold, DoesNotHold]), DoesNotHold);
    assert_eq!((Verdict::all([]), Verdict::any([])), (Inconclusive, Inconclusive));
}
