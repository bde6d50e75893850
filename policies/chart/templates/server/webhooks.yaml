{{- /* Takes a list: the root, the object's name, the first label of the webhook's name, and the path. */}}
{{- define "emqx-policy.webhook" -}}
{{- $root := index . 0 -}}
metadata:
  name: {{ index . 1 }}
  labels:
    {{- include "emqx-policy.labels" $root | nindent 4 }}
  {{- if $root.Values.certificate.certManager }}
  annotations:
    cert-manager.io/inject-ca-from: {{ $root.Release.Namespace }}/emqx-policy
  {{- end }}
webhooks:
  - name: {{ index . 2 }}.emqx-policy.svc
    clientConfig:
      service: {namespace: {{ quote $root.Release.Namespace }}, name: emqx-policy, path: {{ index . 3 }}}
      {{- if not $root.Values.certificate.certManager }}
      caBundle: {{ include "emqx-policy.caBundle" $root }}
      {{- end }}
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
{{- end }}

{{- if ne .Values.engine "kubewarden" }}
{{- if eq .Values.engine "webhook" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "emqx-policy.webhook" (list . "emqx-policy" "validate" "/validate") }}
    failurePolicy: {{ eq .Values.mode "enforce" | ternary "Fail" "Ignore" }}
    rules:
      {{- include "emqx-policy.validatingRule" . | nindent 6 }}
    matchConditions:
      {{- include "emqx-policy.matchConditions" . | nindent 6 }}
{{- end }}
{{- if (include "emqx-policy.settings" . | fromJson).mutate }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
{{ include "emqx-policy.webhook" (list . "emqx-policy" "mutate" "/mutate") }}
    # A default that is missed is caught by whatever validates.
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    rules:
      {{- include "emqx-policy.mutatingRule" . | nindent 6 }}
{{- end }}
{{- if include "emqx-policy.lookups" . | fromJsonArray | has "EMQX" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "emqx-policy.webhook" (list . "emqx-policy-scale" "scale" "/validate") }}
    # An autoscaler must go on working while the server is down.
    failurePolicy: Ignore
    rules:
      {{- include "emqx-policy.scaleRule" . | nindent 6 }}
{{- end }}
{{- end }}
