'use strict';

const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { buildPacks, folderOf } = require('../../scripts/build-packs');
const { inChild } = require('../node');
const { BUILD_TIMEOUT, emptyFolder } = require('./support');

/** Builds fixtures/mock_cuda.cpp for a test file. `onMock` runs a scenario on it, in a child. */
function useMockDriver(name) {
  const folder = emptyFolder(name);
  const packs = { launches: folderOf('launches'), groups: folderOf('groups') };

  beforeAll(async () => {
    const source = path.join(__dirname, 'fixtures/mock_cuda.cpp');
    execFileSync('g++', ['-std=c++17', '-shared', '-fPIC', source, '-o', `${folder}/libcuda.so.1`]);
    await buildPacks(Object.keys(packs));
  }, BUILD_TIMEOUT);

  function onMock(scenario, input, env) {
    const mock = { LD_LIBRARY_PATH: folder, SAFE_SYCL_DEVICE: 'cuda:0', ...env };
    const { value, stdout } = inChild(scenario, { data: { ...packs, ...input }, env: mock });
    return { result: value, calls: stdout.match(/^cu.*/gm) ?? [] };
  }
  return { folder, packs, onMock };
}

module.exports = { useMockDriver };
