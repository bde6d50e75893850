# `emqx-policy serve`, which both ../webhook and ../gatekeeper call. It needs cert-manager.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: emqx-policy
resources:
  - namespace.yaml
  - certificates.yaml
  - deployment.yaml
  - service.yaml
images:
  - name: emqx-policy
    newName: registry.example.com/emqx-policy-server
    newTag: v0.1.0
# The name carries a hash, so a change to the settings replaces the pods.
configMapGenerator:
  - name: emqx-policy-settings
    files: [settings.yaml]
