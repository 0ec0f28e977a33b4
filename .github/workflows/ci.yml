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
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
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
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
        with:
          node-version: ${{ matrix.node-version }}
      # Without it the tests of the {fmt} formatter are skipped.
      - run: sudo apt-get install -y libfmt-dev
      - run: npm test
      - run: npm run test:package
