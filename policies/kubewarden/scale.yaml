# Judges a write to `scale` as the update that it amounts to. It needs the access in lookups/.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: emqx-scale
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: high
spec:
  module: registry://registry.example.com/emqx-policy:v0.1.0
  # An autoscaler must go on working while policy-server is down.
  failurePolicy: Ignore
  mutating: false
  backgroundAudit: false
  timeoutEvalSeconds: 10
  settings:
    operatorVersion: 2.2.29
    lookups: [EMQX]
  contextAwareResources:
    - {apiVersion: apps.emqx.io/v2alpha1, kind: EMQX}
    - {apiVersion: apps.emqx.io/v2beta1, kind: EMQX}
    - {apiVersion: apps.emqx.io/v2, kind: EMQX}
    - {apiVersion: apps.emqx.io/v3beta1, kind: EMQX}
  rules:
    - apiGroups: [apps.emqx.io]
      apiVersions: ["*"]
      resources: [emqxes/scale]
      operations: [UPDATE]
