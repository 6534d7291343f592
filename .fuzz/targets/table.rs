//! Imported charts, monster tables and hoard tables.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| oddsmith::fuzzing::table(bytes));
