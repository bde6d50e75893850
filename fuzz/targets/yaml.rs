//! Manifest files, through checking and fixing.

#![no_main]

use emqx_policy_fuzz::invariants;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(text) = str::from_utf8(input) {
        invariants::manifest(text);
    }
});
