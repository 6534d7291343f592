//! Table notation.
