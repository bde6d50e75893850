//! Validators of numbers, sizes and durations.

use std::ops::RangeInclusive;

use super::Validation;
use crate::broker::check::demand;
use crate::broker::check::units::{self, GIB, MIB};
use crate::broker::releases;
use crate::hocon::Node;

fn within(number: Option<i128>, range: RangeInclusive<i128>, description: &'static str) -> Validation {
    demand(number.is_none_or(|number| range.contains(&number)), description)
}

pub(in crate::broker) fn positive(node: &Node) -> Validation {
    within(units::integer(&node.value), 1..=i128::MAX, "an integer of at least 1")
}

pub(in crate::broker) fn packet_size_to_256_mb(node: &Node) -> Validation {
    within(units::bytes(&node.value), 1..=256 * MIB, "a size from 1 byte to 256MB")
}

pub(in crate::broker) fn packet_size(node: &Node) -> Validation {
    within(units::bytes(&node.value), 1..=256 * MIB - 1, "a size from 1 to 268435455 bytes, or exactly 256MB")
}

pub(in crate::broker) fn heap_size(node: &Node) -> Validation {
    // The broker counts whole words of 8 bytes.
    within(units::bytes(&node.value), i128::MIN..=128 * GIB + 7, "a size of at most 128GB")
        .map_err(|it| it.only(releases::LIMITS_HEAP_SIZE))
}

pub(in crate::broker) fn trace_file_size(node: &Node) -> Validation {
    within(units::bytes(&node.value), 100 * 1024..=10 * GIB, "a size from 100KB to 10GB")
}

pub(in crate::broker) fn s3_part_size(node: &Node) -> Validation {
    within(units::bytes(&node.value), 5 * MIB..=5 * GIB, "a size from 5MB to 5GB")
}

pub(in crate::broker) fn azure_block_size(node: &Node) -> Validation {
    within(units::bytes(&node.value), i128::MIN..=4000 * MIB, "a size of at most 4000MB")
}

pub(in crate::broker) fn health_check_interval(node: &Node) -> Validation {
    within(units::milliseconds(&node.value), 1..=3_600_000, "a duration from 1ms to 1h")
}

pub(in crate::broker) fn sample_interval(node: &Node) -> Validation {
    let divides_a_minute = |seconds| (1..=60).contains(&seconds) && 60 % seconds == 0;
    demand(
        units::seconds(&node.value).is_none_or(divides_a_minute),
        "a duration that divides 60s, such as 10s",
    )
}

pub(in crate::broker) fn keepalive_multiplier(node: &Node) -> Validation {
    demand(
        units::number(&node.value).is_none_or(|it| (1.0..=65_535.0).contains(&it)),
        "a number from 1 to 65535",
    )
}

pub(in crate::broker) fn ratio(node: &Node) -> Validation {
    demand(
        units::percent(&node.value).is_none_or(|it| (0.0..=1.0).contains(&it)),
        "a percentage from 0% to 100%",
    )
}
