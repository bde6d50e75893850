{{/* These requests never need a denial, so they pass even while the policy is down. */}}
{{- define "emqx-policy.matchConditions" -}}
- name: is-not-being-deleted
  expression: "!has(object.metadata.deletionTimestamp)"
- name: changes-what-rules-read
  expression: >-
    oldObject == null || object.?spec != oldObject.?spec
    || object.metadata.?labels != oldObject.metadata.?labels
- name: is-not-the-operator
  expression: >-
    !(request.userInfo.username in
    ['{{ include "emqx-policy.operatorUsers" . | fromJsonArray | join "', '" }}'])
{{- end }}

{{- define "emqx-policy.validatingRule" -}}
- apiGroups: [apps.emqx.io]
  apiVersions: ["*"]
  resources: [emqxes, rebalances]
  operations: [CREATE, UPDATE]
{{- end }}

{{- define "emqx-policy.mutatingRule" -}}
- apiGroups: [apps.emqx.io]
  apiVersions: ["*"]
  resources: [emqxes]
  operations: [CREATE, UPDATE]
{{- end }}

{{- define "emqx-policy.scaleRule" -}}
- apiGroups: [apps.emqx.io]
  apiVersions: ["*"]
  resources: [emqxes/scale]
  operations: [UPDATE]
{{- end }}

{{/* Kubewarden's audit scanner skips wildcards, and gives up on a version or a resource that is not served. */}}
{{- define "emqx-policy.auditRule" -}}
{{- $version := (include "emqx-policy.operator" . | fromJson).version -}}
- apiGroups: [apps.emqx.io]
  {{- if and $version (semverCompare "<2.2.0-0" $version) }}
  apiVersions: [v2alpha1]
  resources: [emqxes]
  {{- else if and $version (semverCompare ">=3.0.0-0" $version) }}
  apiVersions: [v3beta1]
  resources: [emqxes]
  {{- else }}
  apiVersions: [v2beta1]
  resources: [emqxes, rebalances]
  {{- end }}
  operations: [CREATE]
{{- end }}
