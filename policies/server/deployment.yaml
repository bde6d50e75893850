apiVersion: apps/v1
kind: Deployment
metadata:
  name: emqx-policy
spec:
  replicas: 2
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/name: emqx-policy
  template:
    metadata:
      labels:
        app.kubernetes.io/name: emqx-policy
    spec:
      # The server calls the Kubernetes API only under `lookups`.
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: emqx-policy
      containers:
        - name: server
          image: emqx-policy
          args:
            - serve
            - --listen=0.0.0.0:8443
            - --tls-cert=/etc/emqx-policy/tls/tls.crt
            - --tls-key=/etc/emqx-policy/tls/tls.key
            - --settings=/etc/emqx-policy/settings/settings.yaml
            - --shutdown-delay=5
          ports:
            - name: https
              containerPort: 8443
          readinessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /readyz}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /healthz}
            timeoutSeconds: 3
          resources:
            # The limit covers all of the server's own limits at once: see "Limits" in docs/webhook.md.
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: tls, mountPath: /etc/emqx-policy/tls, readOnly: true}
            - {name: settings, mountPath: /etc/emqx-policy/settings, readOnly: true}
      volumes:
        - name: tls
          secret:
            secretName: emqx-policy-tls
        - name: settings
          configMap:
            name: emqx-policy-settings
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: emqx-policy
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: emqx-policy
