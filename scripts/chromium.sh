#!/usr/bin/env bash
# Prints the path of a Chromium for the playground's tests: $CHROMIUM, one on PATH, or one that it installs.
set -euo pipefail
cd "$(dirname "$0")/.."

find_chromium() {
  local name
  for name in "${CHROMIUM:-chromium}" chromium-browser google-chrome; do
    command -v "$name" && return
  done
  return 1
}

from_debian() {
  [[ $EUID == 0 ]] && command -v apt-get >/dev/null || return 1
  echo "Installing Chromium with apt-get." >&2
  { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium; } >&2 &&
    find_chromium
}

from_playwright() (
  export PLAYWRIGHT_BROWSERS_PATH=$PWD/.tools/browsers
  cd js
  npx --no playwright-core install --no-shell chromium >&2 &&
    node --print 'require("playwright-core").chromium.executablePath()'
)

if ! { find_chromium || from_debian || from_playwright; }; then
  echo "error: could not install Chromium. Put it on PATH, or set CHROMIUM to its path." >&2
  exit 1
fi
