{{- if ne .Values.engine "kubewarden" }}
apiVersion: v1
kind: Service
metadata:
  name: emqx-policy
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "emqx-policy.labels" . | nindent 4 }}
spec:
  selector:
    app.kubernetes.io/name: emqx-policy
  ports:
    - {name: https, port: 443, targetPort: https}
{{- if .Values.server.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: emqx-policy
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "emqx-policy.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: emqx-policy
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - port: https
      {{- with .Values.server.networkPolicy.from }}
      from:
        {{- toYaml . | nindent 8 }}
      {{- end }}
  {{- if include "emqx-policy.lookups" . | fromJsonArray }}
  egress:
    - ports:
        {{- range .Values.server.networkPolicy.apiServerPorts }}
        - port: {{ . }}
        {{- end }}
  {{- end }}
{{- end }}
{{- if .Values.server.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: emqx-policy
  namespace: {{ .Release.Namespace }}
  labels:
    {{- merge (dict) .Values.server.serviceMonitor.labels (include "emqx-policy.labels" . | fromYaml) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: emqx-policy
  endpoints:
    - port: https
      scheme: https
      path: /metrics
      tlsConfig:
        serverName: {{ include "emqx-policy.host" . }}
        ca:
          secret:
            name: {{ include "emqx-policy.secretName" . }}
            key: ca.crt
{{- end }}
{{- end }}
