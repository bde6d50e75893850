{{- if eq .Values.engine "gatekeeper" }}
{{- $certificate := .Values.certificate }}
{{- if and $certificate.certManager (not (and $certificate.issuerRef $certificate.caBundle)) }}
  {{- fail "cert-manager cannot give a Gatekeeper Provider its CA certificate: set certificate.issuerRef and certificate.caBundle" }}
{{- end }}
apiVersion: externaldata.gatekeeper.sh/v1beta1
kind: Provider
metadata:
  name: emqx-policy
  labels:
    {{- include "emqx-policy.labels" . | nindent 4 }}
spec:
  url: https://{{ include "emqx-policy.host" . }}/provider
  # Below the 3 s of Gatekeeper's own webhook, which admits the request when it times out.
  timeout: 2
  caBundle: {{ if $certificate.certManager }}{{ b64enc $certificate.caBundle }}{{ else }}{{ include "emqx-policy.caBundle" . }}{{ end }}
---
{{ .Files.Get "files/constraint-template.yaml" }}
{{- end }}
