# A healthy manifest of about 2 KB, with what most clusters set.
apiVersion: apps.emqx.io/v2beta1
kind: EMQX
metadata:
  name: broker
  namespace: mqtt
  labels:
    app.kubernetes.io/name: emqx
    app.kubernetes.io/part-of: telemetry
spec:
  image: emqx/emqx:5.8.9
  config:
    data: |
      # Devices connect over TLS; plain TCP is for services in the cluster.
      listeners.tcp.default {
        bind = "0.0.0.0:1883"
        max_connections = 102400
      }
      listeners.ssl.default {
        bind = "0.0.0.0:8883"
        ssl_options {
          certfile = "/mounted/tls/tls.crt"
          keyfile = "/mounted/tls/tls.key"
        }
      }
      mqtt {
        max_packet_size = "1MB"
        session_expiry_interval = 2h
      }
      authentication = [
        {
          mechanism = password_based
          backend = built_in_database
          user_id_type = username
        }
      ]
      authorization {
        no_match = deny
        sources = [{ type = built_in_database, enable = true }]
      }
      log.console.level = warning
  coreTemplate:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
    spec:
      replicas: 3
      env:
        - name: EMQX_DASHBOARD__DEFAULT_PASSWORD
          valueFrom:
            secretKeyRef: {name: broker-dashboard, key: password}
        - name: EMQX_LOG__CONSOLE__FORMATTER
          value: json
      resources:
        requests: {cpu: 250m, memory: 512Mi}
        limits: {memory: 1Gi}
      extraVolumes:
        - name: tls
          secret: {secretName: broker-tls}
      extraVolumeMounts:
        - {name: tls, mountPath: /mounted/tls, readOnly: true}
      volumeClaimTemplates:
        accessModes: [ReadWriteOnce]
        storageClassName: standard
        resources:
          requests: {storage: 10Gi}
  listenersServiceTemplate:
    metadata:
      annotations:
        external-dns.alpha.kubernetes.io/hostname: mqtt.example.com
    spec:
      type: LoadBalancer
      externalTrafficPolicy: Local
