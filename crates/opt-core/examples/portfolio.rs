//! Tracks an index of 500 shares with a small portfolio that holds at most 5% in any one.
//!
//! Run it with `cargo run --release -p parsimon-opt-core --example portfolio`.

use std::ops::ControlFlow;

use opt_core::sets::{CappedSimplex, FeasibleSet};
use opt_core::{FrankWolfe, LeastSquares, Method, Stop, Stream};

const SHARES: usize = 500;
const SECTORS: usize = 10;
const DAYS: usize = 250;

/// Daily returns in percent, day after day: the market, a sector, and each share's own news.
fn simulate_returns(stream: &mut Stream) -> Vec<f64> {
    let mut returns = Vec::new();
    for _ in 0..DAYS {
        let market = stream.normal();
        let sectors: [f64; SECTORS] = std::array::from_fn(|_| 0.8 * stream.normal());
        returns.extend((0..SHARES).map(|i| market + sectors[i % SECTORS] + stream.normal()));
    }
    returns
}

fn main() -> Result<(), opt_core::Error> {
    let returns = simulate_returns(&mut Stream::new(1));
    let index: Vec<f64> =
        returns.chunks(SHARES).map(|day| day.iter().sum::<f64>() / SHARES as f64).collect();

    let mut portfolios = CappedSimplex::new(SHARES, 1.0, 0.05)?;
    let start = portfolios.some_point(SHARES)?;
    let tracking = LeastSquares::dense(&returns, &index)?;
    let mut solver = FrankWolfe::new(tracking, portfolios, &start, Method::default())?;

    // Each step adds a few shares, so the run traces the trade between size and accuracy.
    let outcome = solver.run_observed(Stop::new(1e-6, 100)?, |progress| {
        let held = progress.point.iter().filter(|&&weight| weight > 0.0).count();
        let error = (2.0 * progress.value / DAYS as f64).sqrt();
        println!("{held:3} shares track the index to {error:.3}% a day");
        if error < 0.06 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let largest = outcome.point.iter().copied().fold(0.0, f64::max);
    println!("The largest holding is {:.1}%.", 100.0 * largest);
    Ok(())
}
