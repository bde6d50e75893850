use crate::broker::Reference;
use crate::deployment::Cluster;
use crate::report::Finding;
use crate::resource::ApiVersion;
use crate::rules::{Check, Rule};

rule! {
    /// `spec.image` is not an image reference.
    ///
    /// The CRD takes any string, and in v2alpha1 none at all. The pods then never start.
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
    Rule::new("image-invalid", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let image = &cluster.emqx.image;
    let is_invalid = match image.value {
        Some(text) => !Reference::split(text).is_valid(),
        // Later CRDs require the field themselves.
        None => !image.is_set && cluster.emqx.api == ApiVersion::V2alpha1,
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
    }
}
