//! Links to every tool.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| oddsmith::fuzzing::address(text));
