# The API server accepts this. The operator then crashes, for every cluster that it manages.
apiVersion: apps.emqx.io/v2beta1
kind: EMQX
metadata:
  name: broker
spec:
  image: emqx/emqx-enterprise:5.8.9
  config:
    data: |
      mqtt.max_inflite = 64
      listeners.tcp.Internal_Apps.bind = "0.0.0.0:11883"
  coreTemplate:
    spec:
      maxUnavailable: 1
  replicantTemplate: {}
