# CMakeLists.txt is the one build description. This hands over to it, through cmake-js, for tools
# that only drive node-gyp. `node-gyp rebuild` deletes build/, and with it minutes of compiled
# kernels, so `npm run prebuildify` runs it in a folder of its own.
{
  'targets': [
    {
      'target_name': 'cmake_js',
      'type': 'none',
      'actions': [
        {
          'action_name': 'build',
          'message': 'Handing over to cmake-js',
          'inputs': [],
          # Never written, so the action always runs: only CMake knows what is out of date.
          'outputs': ['<(INTERMEDIATE_DIR)/always'],
          'action': ['node', 'scripts/gyp-action.js', '<(PRODUCT_DIR)'],
        },
      ],
    },
  ],
}
