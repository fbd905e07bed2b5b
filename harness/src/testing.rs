//! What unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// The same cases in every run, and no files left behind.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(0x7065_7266), failure_persistence: None, ..Config::default() }
}
