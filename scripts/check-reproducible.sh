#!/usr/bin/env bash
# Builds the module again from a copy of the source in another folder, and compares it with dist/policy.wasm.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly module=target/kubewarden/policy.wasm
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
readonly copy="$scratch/another folder"

mkdir "$copy"
tar --create --exclude=target --exclude=./dist --exclude=./.tools --exclude=./.git --exclude=node_modules . |
  tar --extract --directory "$copy"
"$copy/scripts/build-module.sh"
cargo run --locked --quiet --package xtask -- annotate "$copy/$module" --output "$scratch/policy.wasm"
cmp dist/policy.wasm "$scratch/policy.wasm"
echo "Both builds gave the same bytes."
