apiVersion: apps.emqx.io/v2beta1
kind: EMQX
metadata:
  name: broker
spec:
  image: emqx/emqx-enterprise:5.8.9
  config:
    data: |
      # One port for devices, one for our own apps.
      listeners.tcp.default.bind = 1883
      listeners.tcp.apps.bind = "0.0.0.0:11883"
      listeners.ws.default.enable = false
      listeners.wss.default.enable = false
      mqtt.max_inflite = 64
  coreTemplate:
    metadata:
      labels:
        team: iot
  replicantTemplate:
    spec:
      replica: 3
