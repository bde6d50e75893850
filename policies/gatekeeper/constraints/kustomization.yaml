# Two constraints, because Gatekeeper's action is per constraint and not per violation.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deny.yaml
  - warn.yaml
patches:
  # With the same settings, both constraints ask the provider the same question and can share its answer.
  - target:
      kind: EmqxPolicy
    patch: |
      apiVersion: constraints.gatekeeper.sh/v1beta1
      kind: EmqxPolicy
      metadata:
        name: both-constraints
      spec:
        parameters:
          operatorServiceAccounts:
            - system:serviceaccount:emqx-operator-system:emqx-operator
            - system:serviceaccount:emqx-operator-system:emqx-operator-controller-manager
          settings:
            operatorVersion: 2.2.29
            enforce: true
            # lookups: [ConfigMap, EMQX, Secret]  # as far as the server is set up for them
