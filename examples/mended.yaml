# broken.yaml, with each finding's advice taken.
apiVersion: apps.emqx.io/v2beta1
kind: EMQX
metadata:
  name: broker
spec:
  image: emqx/emqx-enterprise:5.8.9
  config:
    data: |
      mqtt.max_inflight = 64
      listeners.tcp.internal-apps.bind = "0.0.0.0:11883"
  coreTemplate:
    spec:
      maxUnavailable: 1
  replicantTemplate:
    spec:
      replicas: 2
      maxUnavailable: 1
