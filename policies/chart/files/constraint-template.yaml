# `make docs` copies this from policies/gatekeeper/template.yaml.
# Gatekeeper cannot run Wasm, so this template asks `emqx-policy serve`, through provider.yaml.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  name: emqxpolicy
  annotations:
    description: Refuses EMQX resources that would not boot, would break the operator or would expose the wrong ports.
spec:
  crd:
    spec:
      names:
        kind: EmqxPolicy
      validation:
        openAPIV3Schema:
          type: object
          properties:
            report:
              description: Which findings are violations of this constraint; errors if unset.
              type: string
              enum: [errors, warnings]
            operatorServiceAccount:
              description: The operator's user name. Its requests pass while the provider is failing.
              type: string
            operatorServiceAccounts:
              description: More such user names.
              type: array
              items:
                type: string
            settings:
              description: The policy's settings. The provider checks them, so a misspelt key is not pruned in silence.
              type: object
              x-kubernetes-preserve-unknown-fields: true
  targets:
    - target: admission.k8s.gatekeeper.sh
      code:
        - engine: Rego
          source:
            version: v1
            rego: |
              package emqxpolicy

              violation contains {"msg": line} if {
              	not is_admitted_unread
              	some line in verdict[report]
              }

              violation contains {"msg": sprintf("emqx-policy could not judge this resource: %s", [failure])} if {
              	not is_admitted_unread
              	not verdict
              	not survives_a_failure
              }

              report := object.get(input, ["parameters", "report"], "errors")

              settings := object.get(input, ["parameters", "settings"], {})

              # Audit has no operation.
              operation := object.get(input.review, "operation", "")

              is_admitted_unread if operation == "DELETE"

              is_admitted_unread if is_string(input.review.object.metadata.deletionTimestamp)

              is_admitted_unread if input.review.subResource != ""

              survives_a_failure if {
              	operation == "UPDATE"
              	object.get(input.review.object, "spec", {}) == object.get(input.review.oldObject, "spec", {})
              }

              survives_a_failure if input.review.userInfo.username == input.parameters.operatorServiceAccount

              survives_a_failure if input.review.userInfo.username in input.parameters.operatorServiceAccounts

              survives_a_failure if {
              	report == "errors"
              	settings.enforce == false
              }

              # The key holds the broker's config, passwords included: it must never reach a message. Gatekeeper
              # caches it for minutes, so it holds only what the rules read.
              key := json.marshal({"request": object.union({"operation": operation}, objects), "settings": settings})

              objects[name] := what_rules_read(input.review[name]) if {
              	some name in ["object", "oldObject"]
              	is_object(input.review[name])
              }

              what_rules_read(resource) := object.union(
              	object.filter(resource, ["apiVersion", "kind", "spec"]),
              	{"metadata": object.union(
              		object.filter(object.get(resource, "metadata", {}), ["name", "generateName", "namespace", "labels"]),
              		{"annotations": exemptions(resource)},
              	)},
              )

              exemptions(resource) := {name: reason |
              	some name, reason in resource.metadata.annotations
              	startswith(name, "ignore.emqx-policy/")
              }

              answer := external_data({"provider": "emqx-policy", "keys": [key]})

              verdict := item[1] if {
              	answer.system_error == ""
              	some item in answer.responses
              	item[0] == key
              	is_array(item[1][report])
              }

              failure := replace(answer.system_error, key, "(the resource)") if {
              	answer.system_error != ""
              } else := replace(answer.errors[0][1], key, "(the resource)") if {
              	is_string(answer.errors[0][1])
              } else := "the provider gave no answer for it"
