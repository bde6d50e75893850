apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../server
  - validating.yaml
# components: [mutating]  # to apply defaults; the others are lookups and secret-lookups
