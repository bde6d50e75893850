apiVersion: v1
kind: Service
metadata:
  name: emqx-policy
spec:
  selector:
    app.kubernetes.io/name: emqx-policy
  ports:
    - {name: https, port: 443, targetPort: https}
---
# The server reads brokers' passwords, and without `lookups` has no reason to open a connection.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: emqx-policy
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: emqx-policy
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - port: https
