# Opt-in: the server reads the ConfigMaps and the EMQX that a request names, and guards `scale`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - account.yaml
  - access.yaml
  - scale.yaml
patches:
  - target:
      kind: Deployment
      name: emqx-policy
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --lookups=ConfigMap,EMQX
      - op: add
        path: /spec/template/spec/serviceAccountName
        value: emqx-policy
      - op: replace
        path: /spec/template/spec/automountServiceAccountToken
        value: true
  # The usual ports of an API server, whose address a NetworkPolicy cannot know.
  - target:
      kind: NetworkPolicy
      name: emqx-policy
    patch: |
      - op: add
        path: /spec/egress
        value: [{ports: [{port: 443}, {port: 6443}, {port: 8443}]}]
