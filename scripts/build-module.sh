#!/usr/bin/env bash
# Compiles the Kubewarden module, without its metadata. The bytes depend on the source and the compiler
# alone: every folder whose name could reach a panic message gets a fixed name instead.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly target=wasm32-unknown-unknown

# A registry's folder is named after its address, so it must exist before it can be renamed.
cargo tree --locked --quiet --no-default-features --features kubewarden --target "$target" --edges no-dev >/dev/null

commit=$(rustc --version --verbose | sed -n 's/^commit-hash: //p')
flags=("--remap-path-prefix=$PWD=.")
flags+=("--remap-path-prefix=$(rustc --print sysroot)/lib/rustlib/src/rust=/rustc/$commit")
for registry in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do
  flags+=("--remap-path-prefix=$registry=/crates")
done

CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}")
export CARGO_ENCODED_RUSTFLAGS
cargo rustc --locked --lib --crate-type cdylib --no-default-features --features kubewarden \
  --profile wasm --target "$target" --target-dir target/kubewarden
