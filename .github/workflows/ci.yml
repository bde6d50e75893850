name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update
      - run: .ci/run

  release:
    if: github.ref_type == 'tag'
    needs: test
    # The CLI runs wherever glibc is at least as new as it is here.
    runs-on: ubuntu-22.04
    timeout-minutes: 60
    permissions:
      contents: write
      packages: write
      id-token: write
    env:
      # Repository variables: where to publish, as HOST and as HOST/PATH.
      REGISTRY_HOST: ${{ vars.REGISTRY_HOST }}
      REGISTRY: ${{ vars.REGISTRY }}
      # Anyone who rebuilds the module needs this compiler to get the same digest.
      RUSTUP_TOOLCHAIN: 1.96.0
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: Check the tag and the variables
        run: |
          : "${REGISTRY:?set this repository variable}" "${REGISTRY_HOST:?set this repository variable}"
          if ! grep --quiet --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml; then
            echo "::error::the tag is not the version in Cargo.toml"
            exit 1
          fi
      - uses: mamba-org/setup-micromamba@v2
      - uses: sigstore/cosign-installer@cad07c2e89fa2edd6e2d7bab4c1aa38e53f76003 # v4.1.1
      - uses: docker/login-action@650006c6eb7dba73a995cc03b0b2d7f5ca915bee # v4.2.0
        with:
          registry: ${{ vars.REGISTRY_HOST }}
          username: ${{ vars.REGISTRY_USER || github.actor }}
          password: ${{ secrets.REGISTRY_PASSWORD || github.token }}
      - name: Build
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          make policy cli
      - name: Push and sign the server's image, the chart and the module
        run: |
          make --silent push | grep '@sha256:' | xargs --max-args 1 cosign sign --yes
      - name: Attach the CLI and the module to the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          make artifacthub
          mkdir release
          cp dist/emqx-policy release/emqx-policy-linux-x86_64
          cp dist/policy.wasm policies/settings.schema.json questions-ui.yml artifacthub-pkg.yml release/
          (cd release && sha256sum -- *) > SHA256SUMS
          cosign sign-blob --yes --bundle SHA256SUMS.sigstore.json SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes release/* SHA256SUMS*
