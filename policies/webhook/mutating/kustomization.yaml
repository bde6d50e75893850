# Opt-in defaults, beside the validating webhook or beside Gatekeeper.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - mutating.yaml
patches:
  - target:
      kind: Deployment
      name: emqx-policy
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --mutate
