use crate::rules::{Check, Rule};

rule! {
    /// An entry of a kustomization's `images` does not reach an EMQX, which keeps the image of the base.
    ///
    /// Kustomize changes images only in the fields that it knows, and `spec.image` of a custom resource is none of them.
    /// Patch that field, or list it under `images` in a file of `configurations`. This is reported only under `--render`.
    ///
    /// ## Bad
    /// ```yaml
    /// # kustomization.yaml
    /// resources: [emqx.yaml]
    /// images: [{name: emqx/emqx, newTag: 5.8.9}]
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.6
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # kustomization.yaml
    /// resources: [emqx.yaml]
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ```
    Rule::new("kustomize-image-not-applied", Check::File)
}
