//! Every operator, with random settings.

use numerics::random::Stream;
use prox::*;

use crate::{normals, uneven};

pub type Named = (&'static str, Box<dyn Operator>);

pub fn convex(stream: &mut Stream, len: usize) -> Vec<Named> {
    let (a, b) = (uneven(stream, len, 1.0), uneven(stream, len, 1.0));
    let (normal, centre) = (normals(stream, len, 1.0), normals(stream, len, 1.0));
    let labels: Vec<usize> = (0..len).map(|_| stream.below(4)).collect();
    let groups = Groups::from_labels(&labels);
    let per_group = uneven(stream, groups.count(), 1.0);
    let equations = len.div_ceil(3);
    let (rows, offsets) = (normals(stream, len * equations, 1.0), normals(stream, equations, 1.0));
    let below: Vec<f64> = a.iter().map(|a| -a).collect();
    let l1 = || L1::new(a.clone()).unwrap();
    let mut blocks: Vec<(usize, Box<dyn Operator>)> =
        vec![(len.div_ceil(2), Box::new(Simplex::new(2.0).unwrap()))];
    if len > 1 {
        blocks.push((len / 2, Box::new(TotalVariation::new(0.3).unwrap())));
    }
    vec![
        ("l1", Box::new(L1::new(0.7).unwrap())),
        ("weighted l1", Box::new(l1())),
        ("squared l2", Box::new(SquaredL2::new(b.clone()).unwrap())),
        ("elastic net", Box::new(ElasticNet::new(a.clone(), 0.4).unwrap())),
        ("huber", Box::new(Huber::new(a.clone(), 0.6).unwrap())),
        ("norm", Box::new(GroupL2::new(1.5, Groups::whole()).unwrap())),
        ("group l2", Box::new(GroupL2::new(per_group.clone(), groups.clone()).unwrap())),
        ("sparse group", Box::new(SparseGroupLasso::new(a.clone(), per_group, groups).unwrap())),
        ("variation", Box::new(TotalVariation::new(0.8).unwrap())),
        ("weighted variation", Box::new(TotalVariation::new(&a[1..]).unwrap())),
        ("box", Box::new(Bounds::new(below, b).unwrap())),
        ("orthant", Box::new(Bounds::non_negative())),
        ("simplex", Box::new(Simplex::new(a[0]).unwrap())),
        ("l1 ball", Box::new(L1Ball::new(a[0]).unwrap())),
        ("l2 ball", Box::new(L2Ball::new(a[0]).unwrap())),
        ("hyperplane", Box::new(Hyperslab::hyperplane(&normal, 0.5).unwrap())),
        ("half-space", Box::new(Hyperslab::half_space(&normal, -0.5).unwrap())),
        ("hyperslab", Box::new(Hyperslab::new(&normal, -0.2, 0.4).unwrap())),
        ("affine set", Box::new(AffineSet::new(&rows, &offsets).unwrap())),
        ("translated", Box::new(Translated::new(L2Ball::new(1.0).unwrap(), centre).unwrap())),
        ("scaled", Box::new(Scaled::new(l1(), 2.5).unwrap())),
        (
            "stretched",
            Box::new(Scaled::with_argument(Huber::new(1.0, 1.0).unwrap(), 0.5, -3.0).unwrap()),
        ),
        ("separable sum", Box::new(SeparableSum::new(blocks).unwrap())),
    ]
}

/// The convex operators and then their conjugates.
pub fn with_conjugates(stream: &mut Stream, len: usize) -> Vec<Named> {
    let mut all = convex(stream, len);
    for (name, operator) in convex(stream, len) {
        all.push((name, Box::new(Conjugate::new(operator).unwrap())));
    }
    all
}

pub fn nonconvex() -> Vec<Named> {
    vec![
        ("l0", Box::new(L0::new(0.7).unwrap())),
        ("mcp", Box::new(Mcp::new(0.7, 3.0).unwrap())),
        ("scad", Box::new(Scad::new(0.7, 3.7).unwrap())),
    ]
}
