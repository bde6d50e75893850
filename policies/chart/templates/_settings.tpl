{{/* The policy's settings, as JSON. */}}
{{- define "emqx-policy.settings" -}}
{{- $settings := deepCopy (.Values.settings | default dict) }}
{{- $enforces := eq .Values.mode "enforce" }}
{{- if and (hasKey $settings "enforce") (ne $settings.enforce $enforces) }}
  {{- fail "settings.enforce contradicts mode; leave it out, and set mode to warn or enforce" }}
{{- end }}
{{- $_ := set $settings "enforce" $enforces }}
{{- with (include "emqx-policy.operator" . | fromJson).version }}
  {{- $_ := set $settings "operatorVersion" . }}
{{- end }}
{{- if .Values.scaleGuard }}
  {{- $_ := set $settings "lookups" (append ($settings.lookups | default list) "EMQX" | uniq) }}
{{- end }}
{{- toJson $settings }}
{{- end }}

{{/* The kinds that are looked up, as a JSON list. */}}
{{- define "emqx-policy.lookups" -}}
{{- (include "emqx-policy.settings" . | fromJson).lookups | default list | toJson }}
{{- end }}

{{- define "emqx-policy.tag" -}}
{{- .Values.tag | default (printf "v%s" .Chart.AppVersion) }}
{{- end }}
