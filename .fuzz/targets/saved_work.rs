//! Files of saved work.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| oddsmith::fuzzing::saved_work(bytes));
