apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: emqx-policy
  annotations:
    cert-manager.io/inject-ca-from: emqx-policy/emqx-policy
webhooks:
  - name: mutate.emqx-policy.svc
    clientConfig:
      service: {namespace: emqx-policy, name: emqx-policy, path: /mutate}
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    # A default that is missed is caught by whatever validates.
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    rules:
      - apiGroups: [apps.emqx.io]
        apiVersions: ["*"]
        resources: [emqxes]
        operations: [CREATE, UPDATE]
