apiVersion: constraints.gatekeeper.sh/v1beta1
kind: EmqxPolicy
metadata:
  name: emqx-errors
spec:
  enforcementAction: deny
  match:
    kinds:
      - apiGroups: [apps.emqx.io]
        kinds: [EMQX, Rebalance]
  parameters:
    report: errors
    settings:
      operatorVersion: 2.2.29
