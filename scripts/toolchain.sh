#!/usr/bin/env bash
# Makes sure of a Rust that can build and test the project. One that has to be installed ends up at
# .tools/rust, which the Makefile puts first on PATH.
set -euo pipefail
cd "$(dirname "$0")/.."

# The same as `rust-version` in Cargo.toml.
readonly version=1.96.0
readonly target=wasm32-unknown-unknown
readonly home=$PWD/.tools/rust
PATH=$home/bin:$PATH

is_new_enough() {
  local found
  command -v cargo >/dev/null || return 1
  found=$(rustc --version 2>/dev/null | cut -d ' ' -f 2) || return 1
  [[ $(printf '%s\n' "$version" "$found" | sort -V | head -n 1) == "$version" ]]
}

is_usable() {
  hash -r
  is_new_enough && [[ -d $(rustc --print target-libdir --target "$target") ]]
}

from_rustup() {
  command -v rustup >/dev/null || return 1
  if is_new_enough && rustup target add "$target" && is_usable; then
    return 0
  fi
  echo "Installing Rust $version with rustup; your default toolchain stays as it is." >&2
  rustup toolchain install "$version" --no-self-update --profile minimal \
    --component clippy,rustfmt --target "$target" || return 1
  mkdir -p .tools && rm -rf "$home" && ln -s "$(rustup run "$version" rustc --print sysroot)" "$home" && is_usable
}

from_conda_forge() {
  command -v micromamba >/dev/null || return 1
  echo "Installing Rust $version from conda-forge into .tools/rust." >&2
  rm -rf "$home"
  micromamba create --yes --quiet --prefix "$home" --override-channels --channel conda-forge \
    "rust=$version" "rust-std-$target=$version" && is_usable
}

if ! { is_usable || from_rustup || from_conda_forge; }; then
  cat >&2 <<EOF
error: this needs Rust $version or later with the $target target, and could not install it.
Install rustup or micromamba and run make again, or put such a toolchain on PATH.
EOF
  exit 1
fi
