//! Projection-free optimisation: GS-OPT, OPE and Frank-Wolfe.
