apiVersion: apps.emqx.io/v2beta1
kind: EMQX
metadata:
  name: broker
spec:
  image: emqx/emqx:5.8.6
  config:
    data: |
      authorization {
        no_match = deny
        sources = [{type = file, path = "/mnt/rules/acl.conf"}]
      }
  coreTemplate:
    spec:
      maxUnavailable: 1
      extraVolumes:
        - name: rules
          configMap: {name: topic-rules}
      extraVolumeMounts:
        - {name: rules, mountPath: /mnt/rules}
