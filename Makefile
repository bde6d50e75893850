# `make help` lists the targets. Files in make/ add their own, and prerequisites to `test` and `lint`.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help
.NOTPARALLEL:

# Whatever the scripts have to install goes into .tools, and wins over what the machine has.
export PATH := $(CURDIR)/.tools/bin:$(CURDIR)/.tools/rust/bin:$(PATH)

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
WASM_TARGET := wasm32-unknown-unknown
CLIPPY := cargo clippy --locked

.PHONY: help toolchain policy cli test lint lint-rust lint-shell

help: ## List the targets
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1:/p' $(MAKEFILE_LIST) | awk -F: '{ printf "  make %-12s %s\n", $$1, $$2 }'

toolchain:
	@scripts/toolchain.sh

policy: toolchain ## Build the Kubewarden module, dist/policy.wasm
	scripts/build-module.sh
	cargo run --locked --quiet --package xtask -- annotate target/kubewarden/policy.wasm --output dist/policy.wasm

cli: toolchain ## Build the command line tool, dist/emqx-policy
	cargo build --locked --release
	mkdir -p dist
	install -m 755 $(TARGET_DIR)/release/emqx-policy dist/emqx-policy

test: policy ## Run the tests, natively and through the module
	cargo test --locked --workspace

lint: lint-rust lint-shell ## Run the formatters and linters

lint-rust: toolchain
	cargo fmt --all --check
	$(CLIPPY) --workspace --all-targets --all-features -- -D warnings
	$(CLIPPY) --lib --no-default-features --features kubewarden --target $(WASM_TARGET) -- -D warnings
	$(CLIPPY) --lib --no-default-features --features js --target $(WASM_TARGET) -- -D warnings

lint-shell:
	@scripts/tools.sh shellcheck
	shellcheck .ci/run scripts/*.sh

include $(sort $(wildcard make/*.mk))
