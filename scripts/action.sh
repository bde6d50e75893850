#!/usr/bin/env bash
# The steps of the GitHub Action (action.yml). Inputs arrive as variables, so that none is ever read as shell.
set -euo pipefail

source_folder=$(cd "$(dirname "$0")/.." && pwd)
readonly source_folder home=$RUNNER_TEMP/emqx-policy

fingerprint() {
  cd "$source_folder"
  echo "fingerprint=$(find Cargo.toml Cargo.lock build data src -type f | sort | xargs cat | git hash-object --stdin)"
}

install() {
  # From the source's folder, so that the checked repository's own toolchain file and Cargo config play no part.
  cd "$source_folder"
  cargo install --locked --path . --root "$home"
}

check() {
  local arguments=() path
  [[ -z $INPUT_SETTINGS ]] || arguments+=("--settings=$INPUT_SETTINGS")
  [[ -z $INPUT_OPERATOR_VERSION ]] || arguments+=("--operator-version=$INPUT_OPERATOR_VERSION")
  [[ -z $INPUT_OLD ]] || arguments+=("--old=$INPUT_OLD")
  [[ $INPUT_FLUX != true ]] || arguments+=(--flux)
  [[ $INPUT_DENY_WARNINGS != true ]] || arguments+=(--deny-warnings)
  [[ $INPUT_SKIP_UNRELATED != true ]] || arguments+=(--skip-unrelated)
  [[ ${INPUT_RENDER:-} != true ]] || arguments+=(--render)
  [[ ${INPUT_SELF_CONTAINED:-} != true ]] || arguments+=(--self-contained)
  [[ ${INPUT_REQUIRE_RESOURCES:-} != true ]] || arguments+=(--require-resources)
  while read -r path; do
    [[ -z $path ]] || arguments+=("--values=$path")
  done <<<"${INPUT_VALUES:-}"
  while read -r path; do
    [[ -z $path ]] || arguments+=("--old-values=$path")
  done <<<"${INPUT_OLD_VALUES:-}"
  arguments+=(--)
  while read -r path; do
    [[ -z $path ]] || arguments+=("$path")
  done <<<"$INPUT_PATHS"

  if [[ -n $INPUT_SARIF_FILE ]]; then
    # The run below gives the same status, and says why.
    "$home/bin/emqx-policy" check --format sarif "${arguments[@]}" >"$INPUT_SARIF_FILE" 2>/dev/null || true
  fi
  "$home/bin/emqx-policy" check --format github "${arguments[@]}"
}

case ${1:-} in
  fingerprint) fingerprint ;;
  install) install ;;
  check) check ;;
  *) echo "usage: action.sh fingerprint|install|check" >&2 && exit 2 ;;
esac
