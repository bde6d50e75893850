use crate::broker::Reference;
use crate::deployment::Deployment;
use crate::report::Finding;
use crate::rules::{Check, Rule};
use crate::settings::Releases;

rule! {
    /// The image's tag floats.
    ///
    /// Each pod runs whatever the tag means when its node pulls it, so one cluster can mix releases, and `5` has crossed
    /// from open source to a licensed edition. A digest, or a tag with all three numbers, is pinned.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ```
    Rule::new("unpinned-image", Check::Deployment(check)).opt_in()
        .standing_alone()
}

fn check(deployment: &Deployment, findings: &mut Vec<Finding>) {
    let image = &deployment.image;
    let Some(Reference { tag, digest: None, .. }) = image.value.map(Reference::split) else { return };
    if tag.is_none_or(|tag| {
        tag.starts_with("latest") || Releases::parse(tag).is_some_and(|releases| releases.only().is_none())
    }) {
        findings.push(Finding::error(
            &image.field,
            "this tag floats, so pods may run different releases",
            "name one release, or add a digest",
        ));
    }
}
