# webhook needs nothing else in the cluster. kubewarden and gatekeeper need that engine.
engine: webhook

# warn never blocks a write. enforce denies new errors.
mode: warn

# Where `make push` put the module and the server's image. A chart that it pushed has this filled in.
registry: registry.example.com
# Their tag; "v" and the chart's version if empty.
tag: ""

# The EMQX Operator's release. If empty, it is read from the operator's Deployment at each install and upgrade.
operatorVersion: ""
# More accounts of the operator, as NAMESPACE:NAME. The two usual ones in emqx-operator-system are always exempt.
operatorServiceAccounts: []

# The policy's settings. `mutate` and `lookups` bring the webhooks and the RBAC that they need; `mode` sets `enforce`.
settings: {}

# Judge `kubectl scale` and autoscalers too. The same as EMQX among `settings.lookups`.
scaleGuard: false
# If this lists namespaces, Secrets can be looked up only there.
secretNamespaces: []

# For the engines webhook and gatekeeper.
server:
  replicas: 2
  priorityClassName: ""
  imagePullSecrets: []
  nodeSelector: {}
  tolerations: []
  resources:
    # The limit covers all of the server's own limits at once.
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 512Mi}
  networkPolicy:
    enabled: true
    # The peers that may connect; any if empty. Include the API server, and Gatekeeper and Prometheus if they call.
    from: []
    # The only egress, and only under look-ups.
    apiServerPorts: [443, 6443, 8443]
  serviceMonitor:
    enabled: false
    labels: {}

certificate:
  # The chart's own certificate lasts ten years, and is kept across upgrades. Change this number to renew it.
  generation: 1
  # Have cert-manager issue it instead. Argo CD needs this, since the chart cannot see its earlier certificate there.
  certManager: false
  # With certManager: an issuer of yours, as {name, kind}. If empty, the chart makes one.
  issuerRef: {}
  # With certManager and the engine gatekeeper: that issuer's CA certificate, as PEM.
  caBundle: ""

kubewarden:
  namespace: kubewarden
  policyServer: default
  # That PolicyServer's account, which gets the rights for look-ups.
  serviceAccount: policy-server
  auditServiceAccount: audit-scanner

gatekeeper:
  # Runs the Job that applies the constraints once Gatekeeper has made their CRD. Its entry point must be kubectl.
  kubectlImage: registry.k8s.io/kubectl:v1.34.1
