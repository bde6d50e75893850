#!/usr/bin/env bash
# push-chart.sh REGISTRY [HELM OPTION...]: publishes the chart as REGISTRY/charts/emqx-policy, with REGISTRY as its
# `registry` value, and prints its address by digest.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly registry=${1:?usage: push-chart.sh HOST/PATH [HELM OPTION...]}
shift

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R policies/chart "$work/chart"
sed "s|^registry: .*|registry: $registry|" policies/chart/values.yaml >"$work/chart/values.yaml"
helm package "$work/chart" --destination "$work" >/dev/null

# Helm 3 reports on standard error.
if ! said=$(helm push "$work"/*.tgz "oci://$registry/charts" "$@" 2>&1); then
  echo "$said" >&2
  exit 1
fi
echo "$registry/charts/emqx-policy@$(sed -n 's/^Digest: //p' <<<"$said")"
