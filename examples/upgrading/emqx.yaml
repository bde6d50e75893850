# A cluster under operator 2.2, which docs/upgrading.md takes to operator 3.0 and EMQX 6.
apiVersion: apps.emqx.io/v2beta1
kind: EMQX
metadata:
  name: broker
  namespace: mqtt
spec:
  image: emqx/emqx:5.8.9
  config:
    data: |
      # Devices send small messages.
      mqtt.max_packet_size = "64KB"
      authentication = [{mechanism = password_based, backend = built_in_database}]
  coreTemplate:
    spec:
      maxUnavailable: 1
      volumeClaimTemplates:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 5Gi}}
  listenersServiceTemplate:
    spec:
      ports:
        - {name: mqtt, port: 1883}
