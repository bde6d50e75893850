- id: emqx-policy
  name: check EMQX resources
  description: Says what a cluster would refuse, prune or fail to run
  language: rust
  entry: emqx-policy check --skip-unrelated --context .
  types_or: [yaml, json]
  require_serial: true
- id: emqx-policy-fix
  name: fix EMQX resources
  description: Makes the safe fixes, keeping comments and layout
  language: rust
  entry: emqx-policy fix --write --skip-unrelated
  types_or: [yaml, json]
  require_serial: true
