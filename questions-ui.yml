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
