# Running the module, publishing it, and proving it on a real API server.

.PHONY: demo image push push-image push-chart push-module artifacthub reproducible e2e
.PHONY: lint-chart lint-e2e lint-rego lint-workflows

demo: policy ## Run the module on a broken, a defaulted and a mended manifest
	cargo run --locked --quiet --package demo

IMAGE_PROFILE := release
HELM_FLAGS = $(filter --plain-http,$(ORAS_FLAGS))

ifneq ($(filter push push-% artifacthub,$(MAKECMDGOALS)),)
ifndef REGISTRY
$(error name the registry: make $(MAKECMDGOALS) REGISTRY=registry.example.com/team)
endif
endif

image: toolchain ## Build the server's image, dist/image, without a daemon
	scripts/build-image.sh $(IMAGE_PROFILE)

# Everything is built before anything is pushed. The module's address stays the last line, which scripts read.
push: policy image push-image push-chart push-module ## Publish the module, the server's image and the chart to REGISTRY

push-image: image
	@scripts/tools.sh oras
	scripts/push-image.sh "$(REGISTRY)/emqx-policy-server:v$(VERSION)" $(ORAS_FLAGS)

push-chart:
	@scripts/tools.sh helm
	scripts/push-chart.sh "$(REGISTRY)" $(HELM_FLAGS)

push-module: policy
	@scripts/tools.sh oras
	scripts/push-module.sh "$(REGISTRY)/emqx-policy:v$(VERSION)" $(ORAS_FLAGS)

artifacthub: toolchain ## Name REGISTRY in metadata.yml, and write artifacthub-pkg.yml from that
	cargo run --locked --quiet --package xtask -- artifacthub --registry "$(REGISTRY)"

reproducible: policy ## Check that a build in another folder gives the same module
	scripts/check-reproducible.sh

# `--workspace` gives dependencies the features that they have in `make test`, so none is built again.
e2e: policy image ## Run the policy on a real API server and registry; SCENARIO=text selects by name
	@scripts/tools.sh kube-apiserver kubectl helm nvim etcd opa oras docker-registry
	cargo test --locked --workspace --test e2e --no-run
	scripts/isolated.sh cargo test --frozen --workspace --test e2e -- $(SCENARIO)

lint: lint-chart lint-e2e lint-rego lint-workflows

CHART_OPTIONS := settings.mutate=true,settings.lookups={ConfigMap,Secret},scaleGuard=true,server.serviceMonitor.enabled=true

# `helm lint` passes a template that calls `fail`, so each is rendered as well.
lint-chart:
	@scripts/tools.sh helm
	for values in engine={webhook,kubewarden,gatekeeper},mode={warn,enforce}{,',$(CHART_OPTIONS)'}; do \
		helm lint --quiet --strict --kube-version 1.30.0 policies/chart --set "$$values"; \
		helm template --kube-version 1.30.0 policies/chart --set "$$values" >/dev/null; \
	done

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
