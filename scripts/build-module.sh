#!/usr/bin/env bash
# Builds the Kubewarden module, without its metadata, as target/kubewarden/policy.wasm. The bytes depend on the source
# and the compiler alone: wasm-opt is pinned, and every folder whose name could reach a panic message gets a fixed name.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly target=wasm32-unknown-unknown

scripts/tools.sh wasm-opt
PATH=$PWD/.tools/bin:$PATH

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

# docs/performance.md says what each of these is worth.
tuning=(
  # Even at level "s", LLVM copies closures and `#[inline]` functions up to a cost of 325 into their callers.
  -C llvm-args=-inlinehint-threshold=150
  # The tables follow the stack, and an address below 1 MiB takes a byte less in the code.
  -C link-arg=-zstack-size=786432
  -C link-arg=--initial-heap=262144
)
cargo rustc --locked --lib --crate-type cdylib --no-default-features --features kubewarden \
  --profile wasm --target "$target" --target-dir target/kubewarden -- "${tuning[@]}"

# Only the features that the compiler's output uses, so that wasm-opt adds none that a host may lack.
features=(--mvp-features --enable-bulk-memory --enable-sign-ext --enable-nontrapping-float-to-int)
# The lowest KiB of memory is the far end of the stack, which no request comes near.
passes=(--low-memory-unused --flatten --rereloop -Oz -Oz --reorder-functions --strip-producers)
# This one would put two more calls into every look-up in a config.
passes+=(--skip-pass=merge-similar-functions)
wasm-opt "${features[@]}" "${passes[@]}" \
  "target/kubewarden/$target/wasm/emqx_policy.wasm" --output target/kubewarden/policy.wasm
