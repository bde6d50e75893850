{{- define "emqx-policy.host" -}}
emqx-policy.{{ .Release.Namespace }}.svc
{{- end }}

{{/* Two names, so that neither maker finds the other's Secret in its way. */}}
{{- define "emqx-policy.secretName" -}}
{{- ternary "emqx-policy-tls" "emqx-policy-certificate" .Values.certificate.certManager }}
{{- end }}

{{/*
The `data` of the chart's own Secret, as JSON. It is kept on the root, so that every template gets the same one.
After a renewal `trusted.crt` has the former authority too, since pods present the former certificate until they go.
*/}}
{{- define "emqx-policy.certificate" -}}
{{- if not (hasKey . "certificate") }}
  {{- $data := (lookup "v1" "Secret" .Release.Namespace (include "emqx-policy.secretName" .)).data | default dict }}
  {{- $generation := .Values.certificate.generation | int | toString | b64enc }}
  {{- if ne (get $data "generation") $generation }}
    {{- $host := include "emqx-policy.host" . }}
    {{- $authority := genCA "emqx-policy-ca" 3650 }}
    {{- $pair := genSignedCert $host nil (list $host) 3650 $authority }}
    {{- $data = dict
      "generation" $generation
      "tls.crt" (b64enc $pair.Cert)
      "tls.key" (b64enc $pair.Key)
      "ca.crt" (b64enc $authority.Cert)
      "trusted.crt" (print $authority.Cert (get $data "ca.crt" | b64dec) | b64enc) }}
  {{- end }}
  {{- $_ := set . "certificate" $data }}
{{- end }}
{{- toJson .certificate }}
{{- end }}

{{- define "emqx-policy.caBundle" -}}
{{- get (include "emqx-policy.certificate" . | fromJson) "trusted.crt" }}
{{- end }}
