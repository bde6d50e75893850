apiVersion: constraints.gatekeeper.sh/v1beta1
kind: EmqxPolicy
metadata:
  name: emqx-warnings
spec:
  enforcementAction: warn
  match:
    kinds:
      - apiGroups: [apps.emqx.io]
        kinds: [EMQX, Rebalance]
  parameters:
    report: warnings
    settings:
      operatorVersion: 2.2.29
