resources: [emqx.yaml]
configMapGenerator:
  - name: topic-rules
    files: [acl.conf]
