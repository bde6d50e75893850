#!/usr/bin/env bash
# build-image.sh [PROFILE]: writes the server's image to dist/image, as an OCI config and one layer. The layer holds
# a static program and its licence, so there is no base image to pull and no daemon to run.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly profile=${1:-release} image=dist/image

case $(rustc --print host-tuple) in
  x86_64-*-linux-*) architecture=amd64 ;;
  aarch64-*-linux-*) architecture=arm64 ;;
  *)
    echo "error: the server's image is built on Linux, for x86-64 or 64-bit Arm. Kubewarden needs only" \
      "\`make push-module push-chart\`." >&2
    exit 1
    ;;
esac

cargo rustc --locked --profile "$profile" --bin emqx-policy -- -C target-feature=+crt-static

root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
install -D -m 755 "${CARGO_TARGET_DIR:-target}/${profile/#dev/debug}/emqx-policy" "$root/usr/local/bin/emqx-policy"
install -D -m 644 LICENSE "$root/usr/share/doc/emqx-policy/LICENSE"

rm -rf "$image"
mkdir -p "$image"
# With fixed times, owners and modes, the same program gives the same digest.
tar --create --file "$image/layer.tar" --directory "$root" \
  --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=a+rX,go-w usr
read -r digest _ < <(sha256sum "$image/layer.tar")
gzip --no-name "$image/layer.tar"

cat >"$image/config.json" <<EOF
{
  "architecture": "$architecture",
  "os": "linux",
  "config": {
    "User": "65532:65532",
    "Env": ["PATH=/usr/local/bin"],
    "Entrypoint": ["/usr/local/bin/emqx-policy"],
    "ExposedPorts": {"8443/tcp": {}}
  },
  "rootfs": {"type": "layers", "diff_ids": ["sha256:$digest"]}
}
EOF
