# Denies resources with errors, and passes warnings on to the client.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: emqx-validate
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: high
spec:
  module: registry://registry.example.com/emqx-policy:v0.1.0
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
  # These requests never need a denial, so they pass even while policy-server is down.
  matchConditions:
    - name: is-not-being-deleted
      expression: "!has(object.metadata.deletionTimestamp)"
    - name: changes-what-rules-read
      expression: >-
        oldObject == null || object.?spec != oldObject.?spec
        || object.metadata.?labels != oldObject.metadata.?labels
    - name: is-not-the-operator
      expression: >-
        !(request.userInfo.username in
        ['system:serviceaccount:emqx-operator-system:emqx-operator',
        'system:serviceaccount:emqx-operator-system:emqx-operator-controller-manager'])
