//! Raw documents.
