# Opt-in, after ../lookups: policy-server can read every Secret. First read "Look-ups" in docs/settings.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - access.yaml
patches:
  - target:
      kind: ClusterAdmissionPolicy
      name: emqx-(validate|warn)
    patch: |
      - op: add
        path: /spec/settings/lookups/-
        value: Secret
      - op: add
        path: /spec/contextAwareResources/-
        value: {apiVersion: v1, kind: Secret}
