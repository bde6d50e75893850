# A core template without `spec` crashes the operator too, but its meaning is clear: under `mutate` it gets
# the two replicas that the CRD meant it to have.
apiVersion: apps.emqx.io/v2beta1
kind: EMQX
metadata:
  name: broker
spec:
  image: emqx/emqx-enterprise:5.8.9
  coreTemplate:
    metadata:
      labels:
        team: iot
