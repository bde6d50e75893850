# As much of the operator's kinds as admission needs: the names and the subresources, with any content.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: emqxes.apps.emqx.io
spec:
  group: apps.emqx.io
  scope: Namespaced
  names: {kind: EMQX, plural: emqxes, singular: emqx}
  versions:
    - name: v2beta1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
      subresources:
        status: {}
        scale:
          specReplicasPath: .spec.replicantTemplate.spec.replicas
          statusReplicasPath: .status.replicantNodeReplicas
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rebalances.apps.emqx.io
spec:
  group: apps.emqx.io
  scope: Namespaced
  names: {kind: Rebalance, plural: rebalances, singular: rebalance}
  versions:
    - name: v2beta1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
