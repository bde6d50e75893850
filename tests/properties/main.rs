//! Properties that hold for any input, tried on generated ones. The seed is fixed, so that a run can be repeated;
//! `PROPTEST_RNG_SEED` and `PROPTEST_CASES` try others and more.

#![cfg(not(target_arch = "wasm32"))]

#[expect(dead_code, reason = "only a case's resources are needed here")]
#[path = "../rules/case.rs"]
mod case;
mod harmless_edits;
mod inputs;
mod invariants;
mod key_order;
#[cfg(feature = "manifest")]
mod migration;
mod regressions;
mod secrets;
#[cfg(feature = "cli")]
mod secrets_in_commands;
mod splices;
mod totality;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    let config = Config { failure_persistence: None, ..Config::default() };
    match config.rng_seed {
        RngSeed::Random => Config { rng_seed: RngSeed::Fixed(1883), ..config },
        RngSeed::Fixed(_) => config,
    }
}
