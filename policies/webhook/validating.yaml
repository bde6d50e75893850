apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: emqx-policy
  annotations:
    cert-manager.io/inject-ca-from: emqx-policy/emqx-policy
webhooks:
  - name: validate.emqx-policy.svc
    clientConfig:
      service: {namespace: emqx-policy, name: emqx-policy, path: /validate}
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    rules:
      - apiGroups: [apps.emqx.io]
        apiVersions: ["*"]
        resources: [emqxes, rebalances]
        operations: [CREATE, UPDATE]
    # These requests never need a denial, so they pass even while the server is down.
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
