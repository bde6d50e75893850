#!/usr/bin/env bash
# Makes sure of wasm-bindgen and its test runner, which must match the crate in Cargo.lock exactly.
set -euo pipefail
cd "$(dirname "$0")/.."

PATH=$PWD/.tools/bin:$PATH
version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/^version = "\(.*\)"/\1/p;}' Cargo.lock)

if [[ $(wasm-bindgen --version 2>/dev/null) != "wasm-bindgen $version" ]] ||
  ! command -v wasm-bindgen-test-runner >/dev/null; then
  echo "Installing wasm-bindgen $version into .tools." >&2
  # Unoptimised, it compiles in half the time and still handles this module in seconds.
  cargo install wasm-bindgen-cli --version "$version" --debug --force --root .tools
fi
