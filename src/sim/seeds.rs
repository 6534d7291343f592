//! Seeds that are easy to say and to write down.

use super::Stream;

/// A pronounceable word that follows from `seed`, for "roll another".
pub(crate) fn next_seed(seed: &str) -> String {
    const LETTERS: [&[u8]; 2] = [b"bdfghklmnprstvz", b"aeiou"];
    let mut stream = Stream::new(seed, "next seed", 0);
    let letter = |letters: &&[u8]| char::from(letters[stream.pick(letters.len())]);
    LETTERS.iter().cycle().take(7).map(letter).collect()
}
