{{- if ne .Values.engine "kubewarden" }}
{{- $settings := include "emqx-policy.settings" . | fromJson }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: emqx-policy-settings
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "emqx-policy.labels" . | nindent 4 }}
  annotations:
    {{- include "emqx-policy.operatorAnnotation" . | nindent 4 }}
data:
  settings.yaml: |
    {{- toYaml $settings | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: emqx-policy
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "emqx-policy.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.server.replicas }}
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
      annotations:
        {{- /* The server reads its settings once, so a change must replace the pods. */}}
        emqx-policy/settings: {{ toJson $settings | sha256sum | quote }}
        emqx-policy/certificate-generation: {{ .Values.certificate.generation | int | quote }}
    spec:
      {{- if $settings.lookups }}
      serviceAccountName: emqx-policy
      {{- end }}
      automountServiceAccountToken: {{ not (empty $settings.lookups) }}
      {{- include "emqx-policy.pod" . | nindent 6 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: emqx-policy
      containers:
        - name: server
          image: {{ .Values.registry }}/emqx-policy-server:{{ include "emqx-policy.tag" . }}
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
            {{- toYaml .Values.server.resources | nindent 12 }}
          {{- include "emqx-policy.container" . | nindent 10 }}
          volumeMounts:
            - {name: tls, mountPath: /etc/emqx-policy/tls, readOnly: true}
            - {name: settings, mountPath: /etc/emqx-policy/settings, readOnly: true}
      volumes:
        - name: tls
          secret:
            secretName: {{ include "emqx-policy.secretName" . }}
        - name: settings
          configMap:
            name: emqx-policy-settings
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: emqx-policy
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "emqx-policy.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: emqx-policy
{{- if $settings.lookups }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: emqx-policy
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "emqx-policy.labels" . | nindent 4 }}
{{- end }}
{{- end }}
