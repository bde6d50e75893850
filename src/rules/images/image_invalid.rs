use crate::broker::Reference;
use crate::deployment::Deployment;
use crate::report::Finding;
use crate::rules::{Check, Rule};

rule! {
    /// `spec.image` is not an image reference.
    ///
    /// The CRD takes any string, and in v2alpha1 none at all. It also takes a resource without `spec`. The pods then never start.
    ///
    /// It is a warning if the reference is valid but EMQX publishes no such image on Docker Hub: a tag that is joined to
    /// the name without a `:` or begins with `v`, Enterprise without its owner, or `emqx-ee` for EMQX 5.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: "emqx/emqx: 5.8.9"
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ```
    Rule::new("image-invalid", Check::Deployment(check))
}

fn check(deployment: &Deployment, findings: &mut Vec<Finding>) {
    let image = &deployment.image;
    let is_invalid = match image.value {
        Some(text) => !Reference::split(text).is_valid(),
        None => deployment.is_image_forgotten,
    };
    if is_invalid {
        let message = "this is not an image reference, so no pod starts";
        findings.push(
            Finding::error(
                &image.field,
                message,
                "write a name in lower case and a tag, as in `emqx/emqx:5.8.9`",
            )
            .standing_alone(image.is_set),
        );
    } else if let Some(help) = image.value.and_then(|text| Reference::split(text).unpublished()) {
        let message = "EMQX publishes no such image, so the pull fails";
        findings.push(Finding::warning(&image.field, message, help).standing_alone(true));
    }
}
