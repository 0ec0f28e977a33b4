'use strict';

// The kernels of bench/kernels, for the devices that run SYCL.

const path = require('node:path');
const { FACTS } = require('../../dist/core/element-types');
const { findCompiler } = require('../../dist/runtime/toolchain');

const root = path.resolve(__dirname, '../..');

/** `name` is 'unchecked' or 'user'. With no compiler, the pack must have been built elsewhere. */
async function loadPack(name) {
  const out = path.join(root, `build/packs/bench-${name}`);
  if (findCompiler() && !process.env.SAFE_SYCL_PREBUILT_PACKS) {
    await require('../../dist/tools/build').buildPack({
      sources: [path.join(root, `bench/kernels/${name}.cpp`)],
      out,
      workDir: path.join(root, `build/bench-objects/${name}`),
      includes: [path.join(root, 'native/kernels')],
      flags: ['-Wall', '-Wextra', '-Werror'],
      log: console.error,
    });
  }
  return require(out);
}

/** Each of its functions returns a contender. */
async function kernelPeer(queue) {
  const kernels = await loadPack('unchecked');
  // A work-item takes 16 bytes on an NVIDIA card, and one element elsewhere.
  const launch = (name, type, length, args) => {
    const range = queue.device.backend === 'cuda' ? (length * FACTS[type].bytes) / 16 : length;
    return () => queue.launch(kernels[name], args, { range });
  };
  return {
    unchecked(name, { type, length, a, b, out }) {
      const args = { result: out, a, b, a_scalar: 0, b_scalar: 0 };
      return launch(`${name}_${type}`, type, length, args);
    },
    copy: ({ a, out }) => launch('copy', 'u64', a.length, { a, result: out }),
  };
}

module.exports = { kernelPeer, loadPack };
