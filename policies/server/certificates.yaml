apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: emqx-policy-self-signed
spec:
  selfSigned: {}
---
# Long-lived and with a lasting key, because cert-manager cannot inject it into a Gatekeeper Provider.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: emqx-policy-ca
spec:
  isCA: true
  commonName: emqx-policy-ca
  secretName: emqx-policy-ca
  duration: 87600h
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Never
  issuerRef:
    name: emqx-policy-self-signed
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: emqx-policy-ca
spec:
  ca:
    secretName: emqx-policy-ca
---
# Renewed every 60 days; the server takes the new one without a restart.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: emqx-policy
spec:
  secretName: emqx-policy-tls
  duration: 2160h
  dnsNames: [emqx-policy.emqx-policy.svc]
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
  issuerRef:
    name: emqx-policy-ca
