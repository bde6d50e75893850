//! The names and values of `EMQX_*` variables, over a config.

#![no_main]

use emqx_policy_fuzz::{invariants, text_and_releases};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((lines, releases)) = text_and_releases(input) {
        invariants::environment(lines, releases);
    }
});
