# The first step. provider.yaml needs the certificate that this makes, and constraints/ needs the template.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../server
  - template.yaml
# components: [../webhook/mutating]  # to apply every default; the others are ../webhook/lookups and ../webhook/secret-lookups
