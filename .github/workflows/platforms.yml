name: Platforms

# Runs the conformance cases and a user's kernel on each real system, with what the calling workflow
# has uploaded as `package` and `pack`. The tarball is unpacked over the checkout, so they load its files.
on:
  workflow_call:

permissions:
  contents: read

jobs:
  conformance:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: darwin-arm64, os: macos-15 }
          - { target: darwin-x64, os: macos-15-intel, no-packs: true }
          - { target: win32-x64, os: windows-2025, no-packs: true }
          - { target: linux-arm64, os: ubuntu-24.04-arm }
          - { target: linux-x64-musl, os: ubuntu-24.04, image: 'node:22-alpine' }
          - { target: linux-arm64-musl, os: ubuntu-24.04-arm, image: 'node:22-alpine' }
          # It has glibc 2.28 and the libstdc++ of GCC 8, but no Node.
          - { target: linux-x64, os: ubuntu-24.04, image: 'almalinux:8', lend-node: true }
    env:
      CHECKS: |
        node test/platforms/host-conformance.js
        ${{ matrix.no-packs && ':' || 'node test/package/launch.js | grep OverflowError' }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: '22'
      - uses: actions/download-artifact@v8
        with:
          name: package
      - uses: actions/download-artifact@v8
        with:
          name: pack
          path: test/package/pack
      - run: npm ci --ignore-scripts
      - run: tar -xzf safe-sycl-*.tgz --strip-components=1
      - if: ${{ !matrix.image }}
        run: sh -ec "$CHECKS"
      - if: ${{ matrix.image }}
        run: |
          docker run --rm -v "$PWD:/app" ${LEND_NODE:+-v "$(command -v node):/usr/bin/node"} \
            -w /app "$IMAGE" sh -ec "$CHECKS"
        env:
          IMAGE: ${{ matrix.image }}
          LEND_NODE: ${{ matrix.lend-node }}
