# Opt-in, after ../lookups: the server can read every Secret. First read "Look-ups" in docs/settings.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - access.yaml
patches:
  - target:
      kind: Deployment
      name: emqx-policy
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --lookups=Secret
