# Running the module, publishing it, and proving it on a real API server.

.PHONY: demo push reproducible e2e lint-e2e lint-rego lint-workflows

demo: policy ## Run the module on a broken, a defaulted and a mended manifest
	cargo run --locked --quiet --package demo

ifneq ($(filter push,$(MAKECMDGOALS)),)
ifndef REGISTRY
$(error say where to push: make push REGISTRY=registry.example.com/team)
endif
endif

push: policy ## Publish the module as REGISTRY/emqx-policy:v<version>
	@scripts/tools.sh oras
	scripts/push-module.sh "$(REGISTRY)/emqx-policy:v$(VERSION)" $(ORAS_FLAGS)

reproducible: policy ## Check that a build in another folder gives the same module
	scripts/check-reproducible.sh

# `--workspace` gives dependencies the features that they have in `make test`, so none is built again.
e2e: policy ## Run the policy on a real API server and registry; SCENARIO=text selects by name
	@scripts/tools.sh kube-apiserver kubectl helm nvim etcd opa oras docker-registry
	cargo test --locked --workspace --test e2e --no-run
	scripts/isolated.sh cargo test --frozen --workspace --test e2e -- $(SCENARIO)

lint: lint-e2e lint-rego lint-workflows

# `--all-targets` leaves out a test that does not run by default.
lint-e2e: toolchain
	$(CLIPPY) --workspace --all-features --test e2e -- -D warnings

# The template's YAML holds the only copy of the Rego, as its last value.
target/rego/template.rego: policies/gatekeeper/template.yaml
	mkdir -p $(@D)
	sed -e '1,/^ *rego: |$$/d' -e 's/^ *//' $< > $@

lint-rego: target/rego/template.rego
	@scripts/tools.sh opa
	opa check --strict $< tests/rego/*.rego
	opa fmt --diff --fail $< tests/rego/*.rego

lint-workflows:
	@scripts/tools.sh actionlint shellcheck
	actionlint .github/workflows/*.yml
