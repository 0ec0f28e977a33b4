name: Platforms

# Runs the conformance cases on each real system, with the tarball that the calling workflow has
# uploaded as `package`. The tarball is unpacked over the checkout, so the cases load its files.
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
          - { target: darwin-x64, os: macos-15-intel }
          - { target: win32-x64, os: windows-2025 }
          - { target: linux-arm64, os: ubuntu-24.04-arm }
          - { target: linux-x64-musl, os: ubuntu-24.04, image: 'node:22-alpine' }
          - { target: linux-arm64-musl, os: ubuntu-24.04-arm, image: 'node:22-alpine' }
          # It has glibc 2.28, and the libstdc++ of GCC 8.
          - { target: linux-x64, os: ubuntu-24.04, image: 'node:20-buster-slim' }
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
      - run: npm ci --ignore-scripts
      - run: tar -xzf safe-sycl-*.tgz --strip-components=1
      - if: ${{ !matrix.image }}
        run: node test/platforms/host-conformance.js
      - if: ${{ matrix.image }}
        run: docker run --rm -v "$PWD:/app" -w /app "$IMAGE" node test/platforms/host-conformance.js
        env:
          IMAGE: ${{ matrix.image }}
