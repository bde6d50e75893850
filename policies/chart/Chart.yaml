apiVersion: v2
name: emqx-policy
description: Validates and defaults EMQX custom resources before they reach a cluster
type: application
version: 0.1.0
appVersion: 0.1.0
# For `matchConditions`.
kubeVersion: ">=1.30.0-0"
keywords: [emqx, mqtt, admission, kubewarden, gatekeeper]
annotations:
  artifacthub.io/license: Apache-2.0
