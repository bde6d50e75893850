# Applies the safe defaults. Use it beside validating.yaml: a later mutator could undo what this one saw.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: emqx-default
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: high
spec:
  module: registry://registry.example.com/emqx-policy:v0.1.0
  mutating: true
  backgroundAudit: false
  settings:
    operatorVersion: 2.2.29
    mutate: true
  rules:
    - apiGroups: [apps.emqx.io]
      apiVersions: ["*"]
      resources: [emqxes]
      operations: [CREATE, UPDATE]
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
