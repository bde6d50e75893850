{{- /*
Gatekeeper makes the constraints' CRD some time after it gets the template, and Helm cannot wait for that. So a Job
applies them, and is retried until they are accepted. Deleting the template deletes them with their CRD.
*/}}
{{- if eq .Values.engine "gatekeeper" }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: emqx-policy-constraints
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "emqx-policy.labels" . | nindent 4 }}
data:
  {{- range $report, $action := dict "errors" (eq .Values.mode "enforce" | ternary "deny" "dryrun") "warnings" "warn" }}
  {{ $report }}.yaml: |
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: EmqxPolicy
    metadata:
      name: emqx-{{ $report }}
    spec:
      enforcementAction: {{ $action }}
      match:
        kinds:
          - apiGroups: [apps.emqx.io]
            kinds: [EMQX, Rebalance]
      parameters:
        report: {{ $report }}
        operatorServiceAccounts: {{ include "emqx-policy.operatorUsers" $ }}
        settings: {{ omit (include "emqx-policy.settings" $ | fromJson) "mutate" | toJson }}
  {{- end }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: emqx-policy-constraints
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "emqx-policy.labels" . | nindent 4 }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: emqx-policy-constraints
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "emqx-policy.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: post-install,post-upgrade,post-rollback
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 6
  # Helm leaves a hook that failed behind, even at an uninstall.
  ttlSecondsAfterFinished: 3600
  template:
    spec:
      serviceAccountName: emqx-policy-constraints
      automountServiceAccountToken: true
      restartPolicy: OnFailure
      {{- include "emqx-policy.pod" . | nindent 6 }}
      containers:
        - name: kubectl
          image: {{ .Values.gatekeeper.kubectlImage }}
          args:
            - apply
            - --server-side
            - --force-conflicts
            - --filename=/etc/emqx-policy/constraints/errors.yaml
            - --filename=/etc/emqx-policy/constraints/warnings.yaml
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 512Mi}
          {{- include "emqx-policy.container" . | nindent 10 }}
          volumeMounts:
            - {name: constraints, mountPath: /etc/emqx-policy/constraints, readOnly: true}
      volumes:
        - name: constraints
          configMap:
            name: emqx-policy-constraints
{{- end }}
