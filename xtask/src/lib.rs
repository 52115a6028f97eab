//! The papers' experiments and the project's chores.
