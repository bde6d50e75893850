{{- $name := .Release.Name }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-env
data:
  EMQX_CLUSTER__DNS__NAME: {{ $name }}-headless.{{ .Release.Namespace }}.svc.cluster.local
  EMQX_CLUSTER__DNS__RECORD_TYPE: srv
  {{- range $variable, $value := .Values.emqxConfig }}
  {{- if $value }}
  {{ $variable }}: {{ quote $value }}
  {{- end }}
  {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-headless
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: {{ $name }}}
  ports:
    - {name: mqtt, port: 1883}
    - {name: ekka, port: 4370}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels:
    helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
spec:
  replicas: {{ .Values.replicaCount }}
  serviceName: {{ $name }}-headless
  selector:
    matchLabels: {app: {{ $name }}}
  template:
    metadata:
      labels: {app: {{ $name }}}
    spec:
      containers:
        - name: emqx
          image: {{ .Values.image.repository }}:{{ .Values.image.tag }}
          envFrom:
            - configMapRef: {name: {{ $name }}-env}
          readinessProbe:
            httpGet: {path: /status, port: 18083}
