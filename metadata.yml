# Embedded in dist/policy.wasm by `make policy`.
rules:
  - apiGroups: [apps.emqx.io]
    apiVersions: ["*"]
    resources: [emqxes, rebalances]
    operations: [CREATE, UPDATE]
  # For the audit scanner, which skips wildcards and gives up on a version that the cluster does not serve.
  - apiGroups: [apps.emqx.io]
    apiVersions: [v2beta1]
    resources: [emqxes, rebalances]
    operations: [CREATE]
# The module can mutate, but does so only under the `mutate` setting.
mutating: true
backgroundAudit: true
executionMode: kubewarden-wapc
# What the module may ask for under the `lookups` setting. Listing them here grants nothing.
contextAwareResources:
  - {apiVersion: v1, kind: ConfigMap}
  - {apiVersion: v1, kind: Secret}
  - {apiVersion: apps.emqx.io/v2alpha1, kind: EMQX}
  - {apiVersion: apps.emqx.io/v2beta1, kind: EMQX}
  - {apiVersion: apps.emqx.io/v2, kind: EMQX}
  - {apiVersion: apps.emqx.io/v3beta1, kind: EMQX}
hostCapabilities: [kubernetes/get_resource]
annotations:
  io.artifacthub.displayName: EMQX policy
  io.artifacthub.resources: EMQX, Rebalance
  io.artifacthub.keywords: emqx, mqtt, operator, hocon
  io.kubewarden.policy.title: emqx-policy
  io.kubewarden.policy.version: 0.1.0
  io.kubewarden.policy.description: Validates and defaults EMQX custom resources before they reach a cluster
  io.kubewarden.policy.ociUrl: registry.example.com/emqx-policy
  io.kubewarden.policy.license: Apache-2.0
  io.kubewarden.policy.category: Resource validation
  io.kubewarden.policy.severity: high
