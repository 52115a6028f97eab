//! Latent Dirichlet allocation on streams.
