name: Prepare
description: Installs Node and micromamba. The build fetches the dependencies and the compiler itself.

inputs:
  node-version:
    description: The major version of Node
    default: '20'

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v7
      with:
        node-version: ${{ inputs.node-version }}
    - uses: mamba-org/setup-micromamba@v3
      with:
        init-shell: none
