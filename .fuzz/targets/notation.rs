//! Table notation.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| oddsmith::fuzzing::rolls(text));
