# Opt-in like assign.yaml, and only where no manifest has an empty `volumeClaimTemplates`. The operator reads an
# empty one as "no claim", but Assign cannot test for that: it would make it a claim without a size.
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  name: emqx-claim-access-modes
spec:
  applyTo:
    - groups: [apps.emqx.io]
      versions: [v2beta1]
      kinds: [EMQX]
      operations: [CREATE]
  location: spec.coreTemplate.spec.volumeClaimTemplates.accessModes
  parameters:
    pathTests:
      - {subPath: spec.coreTemplate.spec.volumeClaimTemplates, condition: MustExist}
      - {subPath: spec.coreTemplate.spec.volumeClaimTemplates.accessModes, condition: MustNotExist}
    assign:
      value: [ReadWriteOnce]
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  name: emqx-claim-volume-mode
spec:
  applyTo:
    - groups: [apps.emqx.io]
      versions: [v2beta1]
      kinds: [EMQX]
      operations: [CREATE]
  location: spec.coreTemplate.spec.volumeClaimTemplates.volumeMode
  parameters:
    pathTests:
      - {subPath: spec.coreTemplate.spec.volumeClaimTemplates, condition: MustExist}
      - {subPath: spec.coreTemplate.spec.volumeClaimTemplates.volumeMode, condition: MustNotExist}
    assign:
      value: Filesystem
