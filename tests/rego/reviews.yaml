# Inputs to the template. `make e2e` records the provider's answer to each.
objects:
  - &mended
    apiVersion: apps.emqx.io/v2beta1
    kind: EMQX
    metadata: {name: broker, namespace: mqtt}
    spec: &spec
      image: emqx/emqx-enterprise:5.8.9
      config: {data: dashboard.default_password = hunter2-hunter2}
  - &broken
    <<: *mended
    spec: {<<: *spec, coreTemplate: {}}
  - &stored
    <<: *broken
    metadata:
      name: broker
      namespace: mqtt
      labels: {team: iot}
      resourceVersion: "7"
      managedFields: [{manager: kubectl}]
      annotations: {ignore.emqx-policy/zero-replicants: a reason, example.com/owner: iot}
    status: {conditions: []}

reviews:
  mended: {review: {operation: CREATE, object: *mended, oldObject: null}}
  broken: {review: {operation: CREATE, object: *broken, oldObject: null}}
  audited: {review: {operation: "", object: *stored}}
  breaking: {review: {operation: UPDATE, object: *broken, oldObject: *mended}}
  annotating: {review: {operation: UPDATE, object: *stored, oldObject: *broken, uid: request-1}}
  deleting: {review: {operation: DELETE, object: *broken, oldObject: *broken}}
  scaling:
    review:
      operation: UPDATE
      object: {<<: *broken, spec: {<<: *spec, coreTemplate: {}, replicantTemplate: {spec: {replicas: 3}}}}
      oldObject: *broken
  finalizing:
    review:
      operation: UPDATE
      object: {<<: *broken, metadata: {name: broker, deletionTimestamp: "2026-01-01T00:00:00Z"}}
      oldObject: *mended
  by_the_operator:
    review: {operation: UPDATE, object: *broken, oldObject: *mended, userInfo: {username: the-operator}}
    parameters: {operatorServiceAccount: the-operator}
  by_a_listed_account:
    review: {operation: UPDATE, object: *broken, oldObject: *mended, userInfo: {username: the-operator}}
    parameters: {operatorServiceAccounts: [a-former-operator, the-operator]}
  by_another:
    review: {operation: UPDATE, object: *broken, oldObject: *mended, userInfo: {username: another}}
    parameters: {operatorServiceAccount: the-operator, operatorServiceAccounts: [a-former-operator]}
  unenforced:
    review: {operation: CREATE, object: *broken}
    parameters: {settings: {enforce: false}}
  misconfigured:
    review: {operation: CREATE, object: *mended}
    parameters: {settings: {enforc: false}}
