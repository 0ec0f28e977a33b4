name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    env:
      # This toolchain builds against old C and C++ libraries, so the prebuild loads widely.
      SAFE_SYCL_TOOLCHAIN: conda
    steps:
      - uses: actions/checkout@v7
        with:
          # One test builds a pack with the first release's code.
          fetch-depth: 0
      - uses: ./.github/actions/prepare
      - run: .ci/install-emulators
      - name: Check that the tag is the package's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - run: SAFE_SYCL_TEST_FULL=1 npm test
      - run: npm run test:runtimes
      - run: npm run test:prebuilds
      - run: npm pack
      - run: npm run test:package -- --tarball safe-sycl-*.tgz
      - run: npm run test:package -- --git
      - run: npm run test:package -- --git --ignore-scripts --host-only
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

  draft:
    if: github.ref_type == 'tag'
    needs: platforms
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: package
      - run: gh release create "$GITHUB_REF_NAME" safe-sycl-*.tgz --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
