{{- if ne .Values.engine "kubewarden" }}
{{- if not .Values.certificate.certManager }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "emqx-policy.secretName" . }}
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "emqx-policy.labels" . | nindent 4 }}
type: kubernetes.io/tls
data:
  {{- include "emqx-policy.certificate" . | fromJson | toYaml | nindent 2 }}
{{- else }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: emqx-policy
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "emqx-policy.labels" . | nindent 4 }}
spec:
  secretName: {{ include "emqx-policy.secretName" . }}
  duration: 2160h
  dnsNames: [{{ include "emqx-policy.host" . }}]
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
  issuerRef:
    {{- .Values.certificate.issuerRef | default (dict "name" "emqx-policy-ca") | toYaml | nindent 4 }}
{{- if not .Values.certificate.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: emqx-policy-self-signed
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "emqx-policy.labels" . | nindent 4 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: emqx-policy-ca
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "emqx-policy.labels" . | nindent 4 }}
spec:
  isCA: true
  commonName: emqx-policy-ca
  secretName: emqx-policy-ca
  duration: 87600h
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Never
  issuerRef:
    name: emqx-policy-self-signed
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: emqx-policy-ca
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "emqx-policy.labels" . | nindent 4 }}
spec:
  ca:
    secretName: emqx-policy-ca
{{- end }}
{{- end }}
{{- end }}
