{{- /* Takes `root`, `name`, `settings`, and the `emqxVersions` in which it may look up an EMQX. */}}
{{- define "emqx-policy.policy" -}}
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: {{ .name }}
  labels:
    {{- include "emqx-policy.labels" .root | nindent 4 }}
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: high
    {{- include "emqx-policy.operatorAnnotation" .root | nindent 4 }}
spec:
  module: registry://{{ .root.Values.registry }}/emqx-policy:{{ include "emqx-policy.tag" .root }}
  policyServer: {{ .root.Values.kubewarden.policyServer }}
  {{- if eq .root.Values.mode "warn" }}
  mode: monitor
  {{- end }}
  mutating: {{ .settings.mutate | default false }}
  settings:
    {{- toYaml .settings | nindent 4 }}
  {{- if .settings.lookups }}
  # The wait for the API server counts towards this, and running out of it is a denial.
  timeoutEvalSeconds: 10
  contextAwareResources:
    {{- range $kind := .settings.lookups }}
    {{- range eq $kind "EMQX" | ternary $.emqxVersions (list "v1") }}
    - {apiVersion: {{ if eq $kind "EMQX" }}apps.emqx.io/{{ end }}{{ . }}, kind: {{ $kind }}}
    {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- if eq .Values.engine "kubewarden" }}
{{- $all := include "emqx-policy.settings" . | fromJson }}
{{- $validating := omit $all "mutate" }}
{{- /* Kubewarden never takes a policy back to monitor mode, so each mode has names of its own. */}}
{{- $main := dict "root" . "name" (print "emqx-" .Values.mode) "settings" $validating "emqxVersions" (list "v2beta1") }}
---
{{ include "emqx-policy.policy" $main }}
{{- if eq .Values.mode "enforce" }}
  backgroundAudit: true
  rules:
    {{- include "emqx-policy.validatingRule" . | nindent 4 }}
    {{- include "emqx-policy.auditRule" . | nindent 4 }}
  matchConditions:
    {{- include "emqx-policy.matchConditions" . | nindent 4 }}
{{- else }}
  failurePolicy: Ignore
  backgroundAudit: false
  rules:
    {{- include "emqx-policy.validatingRule" . | nindent 4 }}
---
# The audit scanner ignores warnings, so this one keeps its errors. In monitor mode they deny nothing.
{{ include "emqx-policy.policy" (dict "root" . "name" "emqx-audit" "settings" (omit $validating "enforce" "lookups")) }}
  failurePolicy: Ignore
  backgroundAudit: true
  rules:
    {{- include "emqx-policy.validatingRule" . | nindent 4 }}
    {{- include "emqx-policy.auditRule" . | nindent 4 }}
{{- end }}
{{- /* Monitor mode would drop the patch and log it, passwords included. Protect mode could block a write. */}}
{{- if and $all.mutate (eq .Values.mode "enforce") }}
---
{{ include "emqx-policy.policy" (dict "root" . "name" "emqx-default" "settings" (omit $all "lookups")) }}
  backgroundAudit: false
  rules:
    {{- include "emqx-policy.mutatingRule" . | nindent 4 }}
  matchConditions:
    {{- include "emqx-policy.matchConditions" . | nindent 4 }}
{{- end }}
{{- if include "emqx-policy.lookups" . | fromJsonArray | has "EMQX" }}
---
{{ include "emqx-policy.policy" (dict
  "root" . "name" (print "emqx-scale-" .Values.mode) "settings" (set (omit $validating "lookups") "lookups" (list "EMQX"))
  "emqxVersions" (list "v2alpha1" "v2beta1" "v2" "v3beta1")) }}
  # An autoscaler must go on working while policy-server is down.
  failurePolicy: Ignore
  backgroundAudit: false
  rules:
    {{- include "emqx-policy.scaleRule" . | nindent 4 }}
{{- end }}
{{- end }}
