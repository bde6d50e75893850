# The subject is the account of Kubewarden's default PolicyServer.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: emqx-policy-secret-lookups
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: emqx-policy-secret-lookups
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: emqx-policy-secret-lookups
subjects:
  - kind: ServiceAccount
    name: policy-server
    namespace: kubewarden
