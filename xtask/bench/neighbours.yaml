# The objects that the typical manifest names, and a ConfigMap for its variables.
apiVersion: v1
kind: Secret
metadata:
  name: broker-dashboard
  namespace: mqtt
data:
  password: bm90LWEtcmVhbC1wYXNzd29yZA==
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: broker-tls
  namespace: mqtt
spec:
  secretName: broker-tls
  dnsNames: [mqtt.example.com]
  issuerRef: {kind: ClusterIssuer, name: public}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: broker-tuning
  namespace: mqtt
data:
  EMQX_MQTT__MAX_INFLIGHT: "64"
  EMQX_MQTT__MAX_MQUEUE_LEN: "5000"
  EMQX_RETAINER__MAX_PAYLOAD_SIZE: 256KB
