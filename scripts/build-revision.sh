#!/usr/bin/env bash
# build-revision.sh REVISION OUTPUT: builds the Kubewarden module of a revision, in the way that revision built it.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly revision=$1 output=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git archive "$revision" | tar --extract --directory "$scratch"
# In a shared folder, cargo would take this checkout's newer files for a build of the older source.
env --unset=CARGO_TARGET_DIR make --directory "$scratch" policy
install -D --mode=644 "$scratch/dist/policy.wasm" "$output"
