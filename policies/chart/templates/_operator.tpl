{{/*
The operator's release, as JSON: `version`, which may be empty, and `origin`, which says how it was found or why not.
Listing Deployments is slow in a large cluster, so the answer is kept on the root.
*/}}
{{- define "emqx-policy.operator" -}}
{{- if not (hasKey . "operator") }}
  {{- $given := .Values.operatorVersion | default (.Values.settings | default dict).operatorVersion }}
  {{- if $given }}
    {{- $_ := set . "operator" (dict "version" $given "origin" "as given in operatorVersion") }}
  {{- else }}
    {{- $_ := set . "operator" (include "emqx-policy.findOperator" . | fromJson) }}
  {{- end }}
{{- end }}
{{- toJson .operator }}
{{- end }}

{{- define "emqx-policy.findOperator" -}}
{{- $deployments := lookup "apps/v1" "Deployment" "" "" }}
{{- $places := dict }}
{{- range $deployment := $deployments.items }}
  {{- $labels := $deployment.metadata.labels | default dict }}
  {{- $isLabelled := has "emqx-operator" (list (get $labels "app.kubernetes.io/name") (get $labels "apps.emqx.io/name")) }}
  {{- range $deployment.spec.template.spec.containers }}
    {{- $image := regexReplaceAll "@.*$" .image "" | base | splitList ":" }}
    {{- if or (has (first $image) (list "emqx-operator" "emqx-operator-controller")) (and $isLabelled (eq .name "manager")) }}
      {{- /* The label is that of the operator's chart, which a tag may override. So it counts only without a tag. */}}
      {{- $version := rest $image | first | default (get $labels "app.kubernetes.io/version") }}
      {{- if not (regexMatch "^v?([2-9]|[1-9][0-9]+)\\.[0-9]+\\.[0-9]+([-+].*)?$" $version) }}
        {{- $version = "" }}
      {{- end }}
      {{- $_ := set $places (trimPrefix "v" $version) (printf "%s/%s" $deployment.metadata.namespace $deployment.metadata.name) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- $found := dict "version" "" }}
{{- $where := values $places | sortAlpha | join " and " }}
{{- if not $deployments }}
  {{- $_ := set $found "origin" "the cluster cannot be read here, as under helm template or Argo CD" }}
{{- else if not $places }}
  {{- $_ := set $found "origin" "the cluster has no Deployment of the EMQX Operator" }}
{{- else if gt (len $places) 1 }}
  {{- $_ := set $found "origin" (printf "the Deployments %s run different releases" $where) }}
{{- else if hasKey $places "" }}
  {{- $_ := set $found "origin" (printf "the image of the Deployment %s names no release from 2.0.0 on" $where) }}
{{- else }}
  {{- $found = dict "version" (keys $places | first) "origin" (printf "as found in the Deployment %s" $where) }}
{{- end }}
{{- toJson $found }}
{{- end }}

{{/* An annotation for whatever holds the settings, since `helm template` prints no notes. */}}
{{- define "emqx-policy.operatorAnnotation" -}}
{{- $operator := include "emqx-policy.operator" . | fromJson }}
{{- $said := printf "%s, %s" $operator.version $operator.origin }}
{{- if not $operator.version }}
  {{- $said = printf "not known, because %s; set operatorVersion" $operator.origin }}
{{- end -}}
emqx-policy/operator-version: {{ quote $said }}
{{- end }}

{{/* The operator's user names, as a JSON list: from its Helm chart, from its plain manifests, and from the values. */}}
{{- define "emqx-policy.operatorUsers" -}}
{{- $usual := list "emqx-operator-system:emqx-operator" "emqx-operator-system:emqx-operator-controller-manager" }}
{{- $users := list }}
{{- range concat $usual .Values.operatorServiceAccounts | uniq }}
  {{- $users = append $users (printf "system:serviceaccount:%s" .) }}
{{- end }}
{{- toJson $users }}
{{- end }}
