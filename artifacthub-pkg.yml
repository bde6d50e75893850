# Written by `make artifacthub REGISTRY=...` from metadata.yml and questions-ui.yml. Edit only createdAt here.
annotations:
  kubewarden/contextAwareResources: |
    - apiVersion: apps.emqx.io/v2
      kind: EMQX
    - apiVersion: apps.emqx.io/v2alpha1
      kind: EMQX
    - apiVersion: apps.emqx.io/v2beta1
      kind: EMQX
    - apiVersion: apps.emqx.io/v3beta1
      kind: EMQX
    - apiVersion: v1
      kind: ConfigMap
    - apiVersion: v1
      kind: Secret
  kubewarden/mutation: 'true'
  kubewarden/questions-ui: |
    # Rancher's form for the settings. A field left blank counts as unset.
    questions:
      - variable: operatorVersion
        label: Operator version
        description: The installed EMQX Operator release, such as 2.2.29. Most faults depend on it.
        group: Releases
        type: string
        required: true
      - variable: brokerVersion
        label: Broker version
        description: The EMQX release, for images whose tag does not say.
        group: Releases
        type: string
      - variable: brokerEdition
        label: Broker edition
        description: Open source (ce) or Enterprise (ee), for images whose name does not say.
        group: Releases
        type: enum
        options: [ce, ee]
      - variable: images
        label: Images
        description: Image repository to its brokerVersion and brokerEdition. Without a version, the tag is read as the release.
        group: Releases
        type: yaml
      - variable: licenseProvided
        label: Licence provided
        description: A licence reaches the brokers by a way that the manifest does not show.
        group: Releases
        type: boolean
        default: false
      - variable: enforce
        label: Enforce
        description: Turn this off to get warnings in place of denials.
        group: Enforcement
        type: boolean
        default: true
      - variable: rules
        label: Rule levels
        description: Rule name to error, warning or off.
        group: Enforcement
        type: map[
      - variable: allowExemptions
        label: Allow exemptions
        description: Honour ignore.emqx-policy/<rule> annotations on a resource.
        group: Enforcement
        type: boolean
        default: false
      - variable: mutate
        label: Apply defaults
        description: Apply the safe defaults, then judge the result. The policy must be a mutating one.
        group: Defaults
        type: boolean
        default: false
      - variable: loadBalancerClass
        label: Load balancer class
        description: The class that LoadBalancer Services must carry, and get by default.
        group: Defaults
        type: string
      - variable: lookups
        label: Look-ups
        description: >-
          The kinds that the policy may read, of ConfigMap, Secret and EMQX. Each must be a context-aware resource of the
          policy too. With Secret, a warning can tell whoever may write an EMQX which keys a Secret has.
        group: Other objects
        type: array[
        default: []
  kubewarden/resources: EMQX, Rebalance
  kubewarden/rules: |
    - apiGroups:
      - apps.emqx.io
      apiVersions:
      - '*'
      resources:
      - emqxes
      - rebalances
      operations:
      - CREATE
      - UPDATE
    - apiGroups:
      - apps.emqx.io
      apiVersions:
      - v2beta1
      resources:
      - emqxes
      - rebalances
      operations:
      - CREATE
containersImages:
- image: registry.example.com/emqx-policy:v0.1.0
  name: policy
createdAt: 2026-12-25T00:00:00Z
description: Validates and defaults EMQX custom resources before they reach a cluster
displayName: EMQX policy
install: |
  Get the module with kwctl, and make a ClusterAdmissionPolicy for it:
  ```console
  kwctl pull registry.example.com/emqx-policy:v0.1.0
  kwctl scaffold manifest -t ClusterAdmissionPolicy registry://registry.example.com/emqx-policy:v0.1.0
  ```
keywords:
- emqx
- mqtt
- operator
- hocon
license: Apache-2.0
name: emqx-policy
provider:
  name: kubewarden
recommendations:
- url: https://artifacthub.io/packages/helm/kubewarden/kubewarden-controller
version: 0.1.0
