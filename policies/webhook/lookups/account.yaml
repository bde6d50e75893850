apiVersion: v1
kind: ServiceAccount
metadata:
  name: emqx-policy
  namespace: emqx-policy
