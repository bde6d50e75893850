MINIMAL_POLICY := target/kubewarden/minimal-policy.wasm

# The revision whose module the `inside` benchmark compares with.
BASELINE := 69c50b9
BASELINE_COMMIT = $(shell git rev-parse --verify --quiet '$(BASELINE)^{commit}' 2>/dev/null)
BASELINE_MODULE = target/baseline/$(or $(BASELINE_COMMIT),absent).wasm

.PHONY: bench minimal-policy baseline

bench: policy cli minimal-policy baseline ## Measure speed, size and memory; BENCH="module parser" picks some
	@command -v kubeconform >/dev/null || ! command -v go >/dev/null || \
		GOBIN=$(CURDIR)/.tools/bin go install github.com/yannh/kubeconform/cmd/kubeconform@v0.7.0
	@! command -v policy-server >/dev/null || scripts/tools.sh kube-apiserver kubectl etcd
	cargo build --locked --release --package bench
	scripts/isolated.sh $(TARGET_DIR)/release/bench --module dist/policy.wasm --minimal $(MINIMAL_POLICY) \
		--baseline $(BASELINE_MODULE) --cli dist/emqx-policy \
		$${EMQX_POLICY_UPSTREAM:+--upstream "$$EMQX_POLICY_UPSTREAM"} $(BENCH)

minimal-policy: toolchain
	cargo rustc --locked --package minimal-policy --crate-type cdylib \
		--profile wasm --target $(WASM_TARGET) --target-dir target/kubewarden
	cargo run --locked --quiet --package xtask -- annotate \
		target/kubewarden/$(WASM_TARGET)/wasm/minimal_policy.wasm --output $(MINIMAL_POLICY)

# A shallow clone lacks the revision. That is no error: the benchmark says so in its row.
baseline: toolchain
	$(if $(BASELINE_COMMIT),test -f $(BASELINE_MODULE) || scripts/build-revision.sh $(BASELINE_COMMIT) $(BASELINE_MODULE))
