//! Three non-convex problems `g + h` whose optima can be found exactly.

use numerics::dense::{add_scaled, dot, norm};
use numerics::random::Stream;
use opt_core::sets::{Ball, FeasibleSet, Simplex};

/// One random instance of a problem.
pub trait Instance {
    /// Returns `g(x)` and writes its gradient.
    fn first(&self, x: &[f64], gradient: &mut [f64]) -> f64;
    /// Returns `h(x)` and writes its gradient.
    fn second(&self, x: &[f64], gradient: &mut [f64]) -> f64;
    fn set(&self) -> Result<Box<dyn FeasibleSet>, opt_core::Error>;
    fn start(&self, stream: &mut Stream) -> Vec<f64>;
    /// The least `g + h` over the set.
    fn optimum(&self) -> f64;
    /// Whether `x` rounds to a global minimiser.
    fn is_solved_by(&self, x: &[f64]) -> bool;
}

/// Draws an instance, which is smaller if the flag is set.
pub type Generator = fn(&mut Stream, bool) -> Box<dyn Instance>;

pub const PROBLEMS: [(&str, Generator); 3] = [
    ("maximum clique", |stream, small| Box::new(Clique::new(stream, if small { 16 } else { 64 }))),
    ("spin glass", |stream, small| Box::new(SpinGlass::new(stream, if small { 10 } else { 20 }))),
    ("phase retrieval", |stream, small| Box::new(Phases::new(stream, if small { 4 } else { 16 }))),
];

/// A symmetric matrix with a zero diagonal.
fn symmetric(size: usize, mut entry: impl FnMut() -> f64) -> Vec<f64> {
    let mut matrix = vec![0.0; size * size];
    for (i, j) in (0..size).flat_map(|i| (0..i).map(move |j| (i, j))) {
        matrix[i * size + j] = entry();
        matrix[j * size + i] = matrix[i * size + j];
    }
    matrix
}

/// Returns `½xᵀMx` for a symmetric `M`, and writes its gradient.
fn quadratic(matrix: &[f64], x: &[f64], gradient: &mut [f64]) -> f64 {
    for (slope, row) in gradient.iter_mut().zip(matrix.chunks(x.len())) {
        *slope = dot(row, x);
    }
    0.5 * dot(x, gradient)
}

/// Motzkin and Straus's programme with Bomze's regulariser, `−xᵀAx − ½‖x‖²` on the simplex. Its
/// local minima are the maximal cliques, and a clique of `k` nodes has the value `1/2k − 1`.
struct Clique {
    /// `−2A`.
    matrix: Vec<f64>,
    neighbours: Vec<u64>,
    largest: u32,
}

impl Clique {
    fn new(stream: &mut Stream, nodes: usize) -> Self {
        let matrix = symmetric(nodes, || if stream.bernoulli(0.5) { -2.0 } else { 0.0 });
        let bits = |row: &[f64]| row.iter().rfold(0, |bits, &a| bits << 1 | u64::from(a != 0.0));
        let neighbours: Vec<u64> = matrix.chunks(nodes).map(bits).collect();
        let largest = largest_clique(&neighbours, u64::MAX >> (64 - nodes));
        Self { matrix, neighbours, largest }
    }
}

/// The size of the largest clique among `candidates`, by exhaustive search.
fn largest_clique(neighbours: &[u64], mut candidates: u64) -> u32 {
    let mut best = 0;
    while candidates.count_ones() > best {
        let node = candidates.trailing_zeros() as usize;
        candidates &= candidates - 1;
        best = best.max(1 + largest_clique(neighbours, candidates & neighbours[node]));
    }
    best
}

impl Instance for Clique {
    fn first(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        quadratic(&self.matrix, x, gradient)
    }

    fn second(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        gradient.iter_mut().zip(x).for_each(|(slope, x)| *slope = -x);
        -0.5 * dot(x, x)
    }

    fn set(&self) -> Result<Box<dyn FeasibleSet>, opt_core::Error> {
        Ok(Box::new(Simplex::UNIT))
    }

    fn start(&self, stream: &mut Stream) -> Vec<f64> {
        let mut start = vec![0.0; self.neighbours.len()];
        stream.dirichlet(1.0, &mut start);
        start
    }

    fn optimum(&self) -> f64 {
        0.5 / f64::from(self.largest) - 1.0
    }

    /// The heaviest nodes must form a largest clique.
    fn is_solved_by(&self, x: &[f64]) -> bool {
        let mut nodes: Vec<usize> = (0..x.len()).collect();
        nodes.sort_by(|&a, &b| x[b].total_cmp(&x[a]));
        nodes.truncate(self.largest as usize);
        nodes.iter().all(|&a| nodes.iter().all(|&b| a == b || self.neighbours[a] >> b & 1 == 1))
    }
}

/// The energy `½xᵀJx` on the cube `[−1, 1]ⁿ`, for Gaussian couplings `J`: a weighted maximum cut.
/// It is linear in each coordinate, so a corner is optimal. `g` and `h` split `J` by sign.
struct SpinGlass {
    positive: Vec<f64>,
    negative: Vec<f64>,
    spins: usize,
    ground_energy: f64,
}

impl SpinGlass {
    fn new(stream: &mut Stream, spins: usize) -> Self {
        let scale = 1.0 / (spins as f64 * (spins as f64).sqrt());
        let couplings = symmetric(spins, || scale * stream.normal());
        // A Gray code visits every corner by single flips; symmetry lets the last spin stay.
        let (mut corner, mut field) = (vec![1.0; spins], vec![0.0; spins]);
        let mut energy = quadratic(&couplings, &corner, &mut field);
        let mut ground_energy = energy;
        for spin in (1_u32..1 << (spins - 1)).map(|count| count.trailing_zeros() as usize) {
            corner[spin] = -corner[spin];
            energy += 2.0 * corner[spin] * field[spin];
            add_scaled(&mut field, 2.0 * corner[spin], &couplings[spin * spins..][..spins]);
            ground_energy = ground_energy.min(energy);
        }
        let (positive, negative) = couplings.iter().map(|j| (j.max(0.0), j.min(0.0))).unzip();
        Self { positive, negative, spins, ground_energy }
    }
}

impl Instance for SpinGlass {
    fn first(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        quadratic(&self.positive, x, gradient)
    }

    fn second(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        quadratic(&self.negative, x, gradient)
    }

    fn set(&self) -> Result<Box<dyn FeasibleSet>, opt_core::Error> {
        Ok(Box::new(Ball::lp(f64::INFINITY, 1.0)?))
    }

    fn start(&self, stream: &mut Stream) -> Vec<f64> {
        (0..self.spins).map(|_| stream.between(-1.0, 1.0)).collect()
    }

    fn optimum(&self) -> f64 {
        self.ground_energy
    }

    /// The signs must have the least energy, up to the rounding of the search.
    fn is_solved_by(&self, x: &[f64]) -> bool {
        let (signs, mut field): (Vec<f64>, _) =
            (x.iter().map(|x| x.signum()).collect(), x.to_vec());
        self.first(&signs, &mut field) + self.second(&signs, &mut field) < self.ground_energy + 1e-9
    }
}

/// The mean of `(⟨a, x⟩² − y)²/4` on the unit ball, where each `y` is `⟨a, x*⟩²` for a unit `x*`.
/// `g` is its convex quartic part and `h` its concave quadratic part.
struct Phases {
    probes: Vec<f64>,
    intensities: Vec<f64>,
    signal: Vec<f64>,
}

impl Phases {
    /// Few enough that spurious minima are common.
    const PROBES_PER_UNKNOWN: usize = 3;

    fn new(stream: &mut Stream, len: usize) -> Self {
        let signal = direction(stream, len);
        let count = Self::PROBES_PER_UNKNOWN * len;
        let probes: Vec<f64> = (0..count * len).map(|_| stream.normal()).collect();
        let heights = probes.chunks(len).map(|probe| dot(probe, &signal));
        Self { intensities: heights.map(|height| height * height).collect(), probes, signal }
    }

    /// The mean of a function of `⟨a, x⟩` and `y`, which `term` gives with its derivative.
    fn mean(&self, x: &[f64], gradient: &mut [f64], term: fn(f64, f64) -> (f64, f64)) -> f64 {
        let share = 1.0 / self.intensities.len() as f64;
        gradient.fill(0.0);
        self.probes.chunks(x.len()).zip(&self.intensities).fold(0.0, |sum, (probe, &y)| {
            let (value, slope) = term(dot(probe, x), y);
            add_scaled(gradient, share * slope, probe);
            sum + share * value
        })
    }
}

fn direction(stream: &mut Stream, len: usize) -> Vec<f64> {
    let draw: Vec<f64> = (0..len).map(|_| stream.normal()).collect();
    draw.iter().map(|x| x / norm(&draw)).collect()
}

impl Instance for Phases {
    fn first(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        self.mean(x, gradient, |u, y| (0.25 * (u * u * u * u + y * y), u * u * u))
    }

    fn second(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        self.mean(x, gradient, |u, y| (-0.5 * y * u * u, -y * u))
    }

    fn set(&self) -> Result<Box<dyn FeasibleSet>, opt_core::Error> {
        Ok(Box::new(Ball::l2(1.0)?))
    }

    fn start(&self, stream: &mut Stream) -> Vec<f64> {
        direction(stream, self.signal.len())
    }

    fn optimum(&self) -> f64 {
        0.0
    }

    /// The point must lie along `±x*`, with a cosine above 0.99.
    fn is_solved_by(&self, x: &[f64]) -> bool {
        dot(x, &self.signal).abs() > 0.99 * norm(x)
    }
}

#[cfg(test)]
mod tests {
    use opt_core::{FrankWolfe, Method, Stop};

    use super::*;

    #[test]
    fn many_local_searches_reach_each_optimum_and_never_pass_it() {
        for (name, generate) in PROBLEMS {
            let mut stream = Stream::new(0);
            let instance = generate(&mut stream, true);
            let whole = |x: &[f64], gradient: &mut [f64]| {
                let mut other = x.to_vec();
                let value = instance.first(x, gradient) + instance.second(x, &mut other);
                add_scaled(gradient, 1.0, &other);
                value
            };
            let mut hits = 0;
            for _ in 0..60 {
                let (set, start) = (instance.set().unwrap(), instance.start(&mut stream));
                let mut solver = FrankWolfe::new(whole, set, &start, Method::default()).unwrap();
                let outcome = solver.run(Stop::new(1e-9, 2000).unwrap());
                let excess = outcome.value - instance.optimum();
                assert!(excess > -1e-12, "{name}");
                assert_eq!(excess < 1e-7, instance.is_solved_by(&outcome.point), "{name}");
                hits += usize::from(excess < 1e-7);
            }
            assert!(hits > 0, "{name}");
        }
    }
}
