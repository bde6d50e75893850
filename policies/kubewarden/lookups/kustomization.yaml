# Opt-in: the policy reads the ConfigMaps that an EMQX names, and the EMQX that a Rebalance names.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - access.yaml
patches:
  # Look-ups only ever warn, so the policies for defaults and for the audit have no use for them.
  - target:
      kind: ClusterAdmissionPolicy
      name: emqx-(validate|warn)
    patch: |
      - op: add
        path: /spec/settings/lookups
        value: [ConfigMap, EMQX]
      - op: add
        path: /spec/contextAwareResources
        value:
          - {apiVersion: v1, kind: ConfigMap}
          - {apiVersion: apps.emqx.io/v2beta1, kind: EMQX}
      # The wait for the API server counts towards this, and running out of it is a denial.
      - op: add
        path: /spec/timeoutEvalSeconds
        value: 10
