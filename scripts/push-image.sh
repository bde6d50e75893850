#!/usr/bin/env bash
# push-image.sh REFERENCE [ORAS OPTION...]: publishes dist/image, and prints its address by digest.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly reference=${1:?usage: push-image.sh HOST/PATH:TAG [ORAS OPTION...]}
shift

# oras would stamp the present time, and give the same image a new digest at every push.
created=$(sed -n 's/^createdAt: //p' artifacthub-pkg.yml)

cd dist/image
oras push "$reference" "$@" --annotation "org.opencontainers.image.created=$created" \
  --format go-template='{{println .reference}}' \
  --config config.json:application/vnd.oci.image.config.v1+json \
  layer.tar.gz:application/vnd.oci.image.layer.v1.tar+gzip
