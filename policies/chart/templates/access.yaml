{{- /* Takes `root`, `name`, `rules`, the `subject` account, and `namespaces` if it is not to hold everywhere. */}}
{{- define "emqx-policy.grant" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .name }}
  labels:
    {{- include "emqx-policy.labels" .root | nindent 4 }}
rules:
  {{- toYaml .rules | nindent 2 }}
{{- range $namespace := .namespaces | default (list "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ empty $namespace | ternary "ClusterRoleBinding" "RoleBinding" }}
metadata:
  name: {{ $.name }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "emqx-policy.labels" $.root | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $.name }}
subjects:
  - kind: ServiceAccount
    {{- toYaml $.subject | nindent 4 }}
{{- end }}
{{- end }}

{{- $reader := dict "namespace" .Release.Namespace "name" "emqx-policy" }}
{{- if eq .Values.engine "kubewarden" }}
  {{- $reader = dict "namespace" .Values.kubewarden.namespace "name" .Values.kubewarden.serviceAccount }}
  {{- $scanner := dict "namespace" .Values.kubewarden.namespace "name" .Values.kubewarden.auditServiceAccount }}
  {{- $rule := dict "apiGroups" (list "apps.emqx.io") "resources" (list "emqxes" "rebalances") "verbs" (list "get" "list") }}
  {{- include "emqx-policy.grant" (dict "root" . "name" "emqx-policy-audit" "rules" (list $rule) "subject" $scanner) }}
{{- end }}

{{- $lookups := include "emqx-policy.lookups" . | fromJsonArray }}
{{- $rules := list }}
{{- if has "ConfigMap" $lookups }}
  {{- $rules = append $rules (dict "apiGroups" (list "") "resources" (list "configmaps") "verbs" (list "get")) }}
{{- end }}
{{- if has "EMQX" $lookups }}
  {{- $rules = append $rules (dict "apiGroups" (list "apps.emqx.io") "resources" (list "emqxes") "verbs" (list "get")) }}
{{- end }}
{{- if $rules }}
  {{- include "emqx-policy.grant" (dict "root" . "name" "emqx-policy-lookups" "rules" $rules "subject" $reader) }}
{{- end }}
{{- if has "Secret" $lookups }}
  {{- $rule := dict "apiGroups" (list "") "resources" (list "secrets") "verbs" (list "get") }}
  {{- include "emqx-policy.grant" (dict
    "root" . "name" "emqx-policy-secret-lookups" "rules" (list $rule) "subject" $reader "namespaces" .Values.secretNamespaces) }}
{{- end }}

{{- if eq .Values.engine "gatekeeper" }}
  {{- $rule := dict
    "apiGroups" (list "constraints.gatekeeper.sh") "resources" (list "emqxpolicy")
    "resourceNames" (list "emqx-errors" "emqx-warnings") "verbs" (list "get" "create" "patch") }}
  {{- $job := dict "namespace" .Release.Namespace "name" "emqx-policy-constraints" }}
  {{- include "emqx-policy.grant" (dict "root" . "name" "emqx-policy-constraints" "rules" (list $rule) "subject" $job) }}
{{- end }}
