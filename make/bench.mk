MINIMAL_POLICY := target/kubewarden/minimal-policy.wasm

.PHONY: bench minimal-policy

bench: policy cli minimal-policy ## Measure speed, size and memory; BENCH="module parser" picks some
	@command -v kubeconform >/dev/null || ! command -v go >/dev/null || \
		GOBIN=$(CURDIR)/.tools/bin go install github.com/yannh/kubeconform/cmd/kubeconform@v0.7.0
	cargo build --locked --release --package bench
	scripts/isolated.sh $(TARGET_DIR)/release/bench --module dist/policy.wasm --minimal $(MINIMAL_POLICY) \
		--cli dist/emqx-policy $${EMQX_POLICY_UPSTREAM:+--upstream "$$EMQX_POLICY_UPSTREAM"} $(BENCH)

minimal-policy: toolchain
	cargo rustc --locked --package minimal-policy --crate-type cdylib \
		--profile wasm --target $(WASM_TARGET) --target-dir target/kubewarden
	cargo run --locked --quiet --package xtask -- annotate \
		target/kubewarden/$(WASM_TARGET)/wasm/minimal_policy.wasm --output $(MINIMAL_POLICY)
