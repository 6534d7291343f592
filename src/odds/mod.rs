//! Exact probability: distributions, their sums, and sorted pools. It knows no game and no notation.

mod binomial;
mod convolve;
mod dist;
mod explode;
mod independent;
mod kernel;
mod mixture;
mod pool;
mod summary;
mod weight;

#[cfg(test)]
mod tests;

pub(crate) use binomial::binomial_weights;
pub(crate) use dist::{Dist, Tails, too_large};
pub(crate) use explode::NEGLIGIBLE;
pub(crate) use independent::both;
pub(crate) use mixture::Mixture;
pub(crate) use summary::{chance_of, possible};
pub(crate) use weight::Weight;
