#!/usr/bin/env bash
# tools.sh PROGRAM...: installs those that are not on PATH into .tools/bin, which the Makefile puts on PATH.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly tools=$PWD/.tools
PATH=$tools/bin:$PATH

# Another release of wasm-opt would give a module with another digest.
readonly binaryen=121

# from_conda_forge PROGRAM PACKAGE
from_conda_forge() {
  local prefix=$tools/packages/$1
  command -v micromamba >/dev/null || return 1
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$2" &&
    ln -sf "$prefix/bin/$1" "$tools/bin/"
}

# from_debian PROGRAM PACKAGE. Unpacking, unlike installing, needs no root and starts no service.
from_debian() {
  local prefix=$tools/packages/$1
  command -v apt-get >/dev/null || return 1
  rm -rf "$prefix"
  mkdir -p "$prefix"
  (cd "$prefix" && { apt-get download -qq "$2" || { apt-get update -qq && apt-get download -qq "$2"; }; }) &&
    dpkg-deb --extract "$prefix"/*.deb "$prefix" &&
    ln -sf "$prefix/usr/bin/$1" "$tools/bin/"
}

# One package holds all three programs.
install_erlang() {
  from_conda_forge erl erlang=27 && ln -sf "$tools"/packages/erl/bin/{erlc,dialyzer} "$tools/bin/"
}

install_program() {
  case $1 in
    kube-apiserver) from_conda_forge "$1" kubernetes-server=1.34 ;;
    kubectl) from_conda_forge "$1" kubernetes-client=1.34 ;;
    nvim) from_conda_forge "$1" 'nvim>=0.11' ;;
    opa) from_conda_forge "$1" 'opa>=1' ;;
    wasm-opt) from_conda_forge "$1" "binaryen=$binaryen" ;;
    helm) from_conda_forge "$1" kubernetes-helm ;;
    actionlint | etcd | oras) from_conda_forge "$1" "$1" ;;
    shellcheck) from_conda_forge "$1" "$1" || from_debian "$1" "$1" ;;
    node | npm) from_conda_forge "$1" 'nodejs>=20' ;;
    erl | erlc | dialyzer) install_erlang ;;
    docker-registry) from_debian "$1" "$1" ;;
    *) return 1 ;;
  esac
}

is_installed() {
  command -v "$1" >/dev/null || return 1
  [[ $1 != wasm-opt || $("$1" --version | cut -d ' ' -f 3) == "$binaryen" ]]
}

for program in "$@"; do
  is_installed "$program" && continue
  echo "Installing $program into .tools." >&2
  mkdir -p "$tools/bin"
  if ! install_program "$program"; then
    [[ $program != wasm-opt ]] || program+=" $binaryen"
    echo "error: could not install $program. Put it on PATH, or install micromamba and run make again." >&2
    exit 1
  fi
done
