apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: emqx-policy-scale
  annotations:
    cert-manager.io/inject-ca-from: emqx-policy/emqx-policy
webhooks:
  - name: scale.emqx-policy.svc
    clientConfig:
      service: {namespace: emqx-policy, name: emqx-policy, path: /validate}
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    # An autoscaler must go on working while the server is down.
    failurePolicy: Ignore
    rules:
      - apiGroups: [apps.emqx.io]
        apiVersions: ["*"]
        resources: [emqxes/scale]
        operations: [UPDATE]
