# Opt-in, for Gatekeeper 3.23 and later. Assign cannot tell an old fault from a new one, so it is limited to
# CREATE: on an update it would replace the pods of a running cluster.

# A core template without `spec` crashes the operator.
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  name: emqx-core-replicas
spec:
  applyTo:
    - groups: [apps.emqx.io]
      versions: [v2beta1]
      kinds: [EMQX]
      operations: [CREATE]
  location: spec.coreTemplate.spec.replicas
  parameters:
    pathTests:
      - {subPath: spec.coreTemplate, condition: MustExist}
      - {subPath: spec.coreTemplate.spec, condition: MustNotExist}
    assign:
      value: 2
