#!/usr/bin/env bash
# push-module.sh REFERENCE [ORAS OPTION...]: publishes dist/policy.wasm as the OCI artifact that Kubewarden
# pulls, and prints its address by digest.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly reference=${1:?usage: push-module.sh HOST/PATH:TAG [ORAS OPTION...]}
shift

# oras would stamp the present time, and give the same module a new digest at every push.
options=(--annotation "org.opencontainers.image.created=$(sed -n 's/^createdAt: //p' artifacthub-pkg.yml)")
while IFS= read -r annotation; do
  options+=(--annotation "$annotation")
done < <(sed -n 's/^  \(io\.[A-Za-z.]*\): /\1=/p' metadata.yml)

config=$(mktemp)
trap 'rm -f "$config"' EXIT
printf '{}' >"$config"

cd dist
oras push "$reference" "$@" "${options[@]}" --format go-template='{{println .reference}}' \
  --config "$config:application/vnd.wasm.config.v1+json" \
  policy.wasm:application/vnd.wasm.content.layer.v1+wasm
