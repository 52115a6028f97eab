//! The operators that the optimisation benchmarks time. `peers/optimisation.py` mirrors them.

use prox::*;

/// The size of each group in the group penalties.
const GROUP: usize = 10;

/// An operator and its name.
pub type Named = (&'static str, Box<dyn Operator>);

/// Every operator by name, for vectors as long as `normal`, which orients the flat sets.
///
/// # Errors
/// If `normal` is zero or not finite.
pub fn operators(normal: &[f64]) -> Result<Vec<Named>, Error> {
    let (len, groups) = (normal.len() as f64, Groups::equal(normal.len() / GROUP, GROUP)?);
    let two_rows = [normal, &vec![1.0; normal.len()]].concat();
    Ok(vec![
        ("l1", Box::new(L1::new(0.5)?)),
        ("squared l2", Box::new(SquaredL2::new(0.5)?)),
        ("elastic net", Box::new(ElasticNet::new(0.5, 0.5)?)),
        ("l2 norm", Box::new(GroupL2::new(0.5, Groups::whole())?)),
        ("group l2", Box::new(GroupL2::new(3.0, groups.clone())?)),
        ("sparse group lasso", Box::new(SparseGroupLasso::new(1.0, 1.0, groups)?)),
        ("l0", Box::new(L0::new(2.0)?)),
        ("MCP", Box::new(Mcp::new(0.5, 3.0)?)),
        ("SCAD", Box::new(Scad::new(0.5, 3.7)?)),
        ("Huber", Box::new(Huber::new(1.0, 1.0)?)),
        ("total variation", Box::new(TotalVariation::new(0.5)?)),
        ("box", Box::new(Bounds::new(-0.5, 0.5)?)),
        ("orthant", Box::new(Bounds::non_negative())),
        ("simplex, sparse result", Box::new(Simplex::new(1.0)?)),
        ("simplex, dense result", Box::new(Simplex::new(len / 4.0)?)),
        ("l1 ball, sparse result", Box::new(L1Ball::new(1.0)?)),
        ("l1 ball, dense result", Box::new(L1Ball::new(len / 4.0)?)),
        ("l2 ball", Box::new(L2Ball::new(1.0)?)),
        ("half-space", Box::new(Hyperslab::half_space(normal, -len)?)),
        ("affine set", Box::new(AffineSet::new(&two_rows, &[1.0, 2.0])?)),
        ("translated l1", Box::new(Translated::new(L1::new(0.5)?, normal)?)),
        ("conjugate of l2 ball", Box::new(Conjugate::new(L2Ball::new(1.0)?)?)),
    ])
}
