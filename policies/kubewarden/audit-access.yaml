# The audit scanner has the `view` role, which covers no custom resource. This role is bound to it directly
# rather than added to `view`, whose other holders should not read the passwords in a broker's config.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: emqx-policy-audit
rules:
  - apiGroups: [apps.emqx.io]
    resources: [emqxes, rebalances]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: emqx-policy-audit
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: emqx-policy-audit
subjects:
  - kind: ServiceAccount
    name: audit-scanner
    namespace: kubewarden
