apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - audit-access.yaml
  - validating.yaml
  # - warn-only.yaml  # in place of validating.yaml, for a first roll-out
  # - mutating.yaml  # beside validating.yaml, to apply defaults
  # - scale.yaml  # beside validating.yaml and with the component lookups, to guard `kubectl scale`
# components: [lookups]  # to read ConfigMaps and EMQX resources; add secret-lookups for Secrets
patches:
  # The module's address, and the settings that all the policies share.
  - target:
      kind: ClusterAdmissionPolicy
    patch: |
      apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata:
        name: every-policy
      spec:
        module: registry://registry.example.com/emqx-policy:v0.1.0
        settings:
          operatorVersion: 2.2.29
