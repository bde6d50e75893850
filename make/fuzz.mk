FUZZ_TARGETS := hocon env yaml review
FUZZ_SECONDS := 600

.PHONY: fuzz lint-fuzz

# The library has no unsafe code for a sanitiser to watch, and without one stable Rust will do.
fuzz: toolchain ## Fuzz each of FUZZ_TARGETS for FUZZ_SECONDS; what fails is kept in fuzz/artifacts
	@command -v cargo-fuzz >/dev/null || cargo install --locked --root .tools cargo-fuzz
	cargo run --quiet --manifest-path fuzz/Cargo.toml --example seed
	for target in $(FUZZ_TARGETS); do \
		cargo fuzz run --sanitizer none --codegen-units 16 "$$target" -- \
			-max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=5 -dict=fuzz/words.dict; \
	done

lint: lint-fuzz

lint-fuzz: toolchain
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	$(CLIPPY) --manifest-path fuzz/Cargo.toml --all-targets -- -D warnings
