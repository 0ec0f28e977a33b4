name: GPU

# Never for a pull request, which could run a stranger's code on these machines.
on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  gpu:
    name: ${{ matrix.runner }}
    runs-on: [self-hosted, linux, x64, '${{ matrix.runner }}']
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: intel-gpu, device: 'level_zero:0' }
          - { runner: nvidia-gpu, device: 'cuda:0' }
    env:
      # An id matches that device or nothing, so a runner that has lost its GPU cannot use its CPU.
      DEVICE: ${{ matrix.device }}
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/prepare
      - run: npm run build
      - name: Require the GPU
        run: node -p "new (require('safe-sycl').Queue)(process.env.DEVICE)"
      - run: node bin/safe-sycl.js doctor
      - run: node scripts/build-packs.js
      - run: node test/conformance/run.js "$DEVICE"
      - run: node test/formulas/run.js "$DEVICE"
      - run: FORMULA_RUNS=0.1 node test/formulas/run.js "$DEVICE" --compiled
      - run: npm run bench -- --device "$DEVICE"
      - uses: actions/upload-artifact@v7
        with:
          name: benchmark-${{ matrix.runner }}
          path: build/bench
