//! Config text, through the broker's parser, the operator's and the rules.

#![no_main]

use emqx_policy_fuzz::{invariants, text_and_releases};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((text, releases)) = text_and_releases(input) {
        invariants::config_text(text, releases);
    }
});
