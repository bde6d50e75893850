# Artifact Hub's entry. The release workflow fills in REGISTRY and attaches the result.
version: 0.1.0
name: emqx-policy
displayName: EMQX policy
createdAt: 2026-12-25T00:00:00Z
description: Validates and defaults EMQX custom resources before they reach a cluster
license: Apache-2.0
keywords: [emqx, mqtt, operator, hocon]
containersImages:
  - name: policy
    image: ${REGISTRY}/emqx-policy:v0.1.0
annotations:
  kubewarden/mutation: "true"
  kubewarden/resources: EMQX, Rebalance
  kubewarden/rules: |
    - apiGroups: [apps.emqx.io]
      apiVersions: ["*"]
      resources: [emqxes, rebalances]
      operations: [CREATE, UPDATE]
    - apiGroups: [apps.emqx.io]
      apiVersions: [v2beta1]
      resources: [emqxes, rebalances]
      operations: [CREATE]
