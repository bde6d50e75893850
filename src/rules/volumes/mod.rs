//! Volumes, mounts, claims and the files on them.

mod claim_incomplete;
mod claim_volume_mode;
mod durable_storage_at_risk;
mod file_not_mounted;
mod leave_hook_with_volume;
mod mount_hides_image_files;
mod mount_invalid;
mod read_only_data_mount;
mod read_only_root_filesystem;
mod volume_name_taken;
mod volume_without_fs_group;

use crate::rules::Rule;

pub(super) use durable_storage_at_risk::enabling_switch;
pub(super) use leave_hook_with_volume::leaves_cluster;

pub(super) const RULES: &[Rule] = &[
    file_not_mounted::RULE,
    mount_invalid::RULE,
    mount_hides_image_files::RULE,
    volume_name_taken::RULE,
    read_only_data_mount::RULE,
    read_only_root_filesystem::RULE,
    claim_incomplete::RULE,
    claim_volume_mode::RULE,
    volume_without_fs_group::RULE,
    leave_hook_with_volume::RULE,
    durable_storage_at_risk::RULE,
];
