//! Seeded trials.
//!
//! Trials are cut into chunks of a fixed size. Each experiment in each chunk draws from a stream of
//! its own, derived from the seed, the experiment's name and the chunk's number, and counts are whole
//! numbers. So a seed gives the same counts on any device, with any number of workers, and whatever
//! other experiments run beside it.

mod band;
mod chunk;
mod seeds;
mod stream;
mod tally;

pub(crate) use band::{Band, band};
pub(crate) use chunk::{CHUNK_TRIALS, Chunk, Counts};
pub(crate) use seeds::next_seed;
pub(crate) use stream::Stream;
pub(crate) use tally::{Counter, Histogram, Tally};
