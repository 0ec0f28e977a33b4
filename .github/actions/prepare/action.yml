name: Prepare
description: Installs Node and micromamba. The build fetches the dependencies and the compiler itself.

inputs:
  node-version:
    description: The major version of Node
    default: '20'

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: ${{ inputs.node-version }}
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
