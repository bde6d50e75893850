# For a first roll-out: neither policy can deny anything.

# Tells the client what would be denied.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: emqx-warn
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: high
spec:
  module: registry://registry.example.com/emqx-policy:v0.1.0
  mode: monitor
  failurePolicy: Ignore
  mutating: false
  backgroundAudit: false
  settings:
    operatorVersion: 2.2.29
    enforce: false
  rules:
    - apiGroups: [apps.emqx.io]
      apiVersions: ["*"]
      resources: [emqxes, rebalances]
      operations: [CREATE, UPDATE]
---
# Lists the stored resources that have errors. The audit scanner ignores warnings, so this one keeps `enforce`.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: emqx-audit
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: high
spec:
  module: registry://registry.example.com/emqx-policy:v0.1.0
  mode: monitor
  failurePolicy: Ignore
  mutating: false
  backgroundAudit: true
  settings:
    operatorVersion: 2.2.29
  rules:
    - apiGroups: [apps.emqx.io]
      apiVersions: ["*"]
      resources: [emqxes, rebalances]
      operations: [CREATE, UPDATE]
    # For the audit scanner, which skips wildcards and gives up on a policy that names a version or a
    # resource that the cluster does not serve. This one suits operators 2.2 and 2.3.
    - apiGroups: [apps.emqx.io]
      apiVersions: [v2beta1]
      resources: [emqxes, rebalances]
      operations: [CREATE]
