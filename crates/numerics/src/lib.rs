//! Vector kernels, portable special functions, sparse rows and seeded random streams.
