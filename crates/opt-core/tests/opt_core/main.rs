//! The solvers against the mathematics that defines them.

mod schedules;
