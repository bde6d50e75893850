//! Whole admission requests with their settings.

#![no_main]

use emqx_policy_fuzz::invariants;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(payload) = serde_json::from_slice(input) {
        invariants::payload(&payload);
    }
});
