name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/prepare
      - run: npm run lint
      - name: Check the workflows
        run: |
          micromamba create --yes --prefix "$RUNNER_TEMP/actionlint" --channel conda-forge actionlint
          "$RUNNER_TEMP/actionlint/bin/actionlint"

  cpu:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        node-version: ['20', '22', '24']
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/prepare
        with:
          node-version: ${{ matrix.node-version }}
      - run: npm test

  full:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/prepare
      # It brings ocloc, the compiler for Intel GPUs.
      - run: sudo apt-get update && sudo apt-get install -y intel-opencl-icd
      - run: npm run test:full

  package:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
        with:
          # One test builds a pack with the first release's code.
          fetch-depth: 0
      - uses: ./.github/actions/prepare
      - run: .ci/install-emulators
      - run: npm run build
      - run: npm run test:runtimes
      - run: npm run test:prebuilds
      - run: npm pack
      - run: npm run test:package -- --tarball safe-sycl-*.tgz
      - run: npm run test:package -- --git --host-only
      - uses: actions/upload-artifact@v7
        with:
          name: package
          path: safe-sycl-*.tgz
          if-no-files-found: error
      - uses: actions/upload-artifact@v7
        with:
          name: pack
          path: build/packs/every-host
          if-no-files-found: error

  platforms:
    needs: package
    uses: ./.github/workflows/platforms.yml

  host-only:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    continue-on-error: ${{ matrix.untested }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: Linux with g++, os: ubuntu-24.04, untested: false }
          # Nothing has been compiled on macOS yet, so a failure here does not fail the workflow.
          - { name: macOS (untested), os: macos-15, untested: true }
    env:
      SAFE_SYCL_TOOLCHAIN: none
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: '22'
      - run: npm start
      - run: node test/platforms/host-conformance.js
