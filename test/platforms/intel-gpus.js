'use strict';

// Usage: node test/platforms/intel-gpus.js [pattern of kernel names]
// Compiles the built-in kernels for Intel GPUs with the driver's own compiler, which needs no card.
// It is `ocloc`, from Debian's package intel-opencl-icd.

const { execFile } = require('node:child_process');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const path = require('node:path');
const { promisify } = require('node:util');
const { nativeFolder } = require('../../dist/runtime/addon');
const { scheduler } = require('../../dist/tools/build/scheduler');
const { findCompiler } = require('../../dist/tools/toolchain');
const { kernelModules } = require('../native/spirv');

const CARDS = { 'Tiger Lake': 'tgllp', Arc: 'acm-g10' };
const run = promisify(execFile);

/** Neither card has f64, so the kernels that use it are never sent to them. */
function kernelsMatching(pattern) {
  const folder = path.join(nativeFolder(), 'kernels');
  const manifest = require(path.join(folder, 'manifest.json'));
  const names = new Map(manifest.kernels.map(({ symbol, name }) => [symbol, name]));
  return kernelModules(path.join(folder, manifest.library.path))
    .map((module) => ({ ...module, name: names.get(module.kernels[0]) }))
    .filter(({ name, floatWidths }) => pattern.test(name) && !floatWidths.includes(64));
}

/** Gives what went wrong, if anything did. */
async function compile({ name, code }, compiler, folder) {
  const cwd = fs.mkdtempSync(path.join(folder, name));
  const translate = (...args) =>
    run(compiler.tool('llvm-spirv'), args, {
      cwd,
      env: { ...process.env, ...compiler.environment },
    });
  let step = 'llvm-spirv';
  try {
    fs.writeFileSync(path.join(cwd, 'built.spv'), code);
    // Debian 12's compiler crashes on the SPIR-V as icpx wrote it, and takes it after this round trip.
    await translate('-r', 'built.spv', '-o', 'kernel.bc');
    await translate('kernel.bc', '-o', 'kernel.spv');
    for (const [card, device] of Object.entries(CARDS)) {
      step = card;
      const args = ['compile', '-spirv_input', '-file', 'kernel.spv', '-device', device];
      await run('ocloc', args, { cwd });
    }
    return undefined;
  } catch ({ stdout = '', stderr = '', message, signal }) {
    return `${name}, ${step}: ${signal ?? ''} ${stdout + stderr || message}`.slice(0, 2000);
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
}

async function main(pattern = '') {
  await run('ocloc', ['--help']).catch(() => {
    throw new Error('ocloc is not on PATH; on Debian it comes with intel-opencl-icd');
  });
  const compiler = findCompiler();
  if (!compiler?.tool('llvm-spirv')) throw new Error('it needs: npx safe-sycl setup --compiler');
  const kernels = kernelsMatching(new RegExp(pattern));
  const { length: total } = kernels;
  if (total === 0) throw new Error('no kernel matches');

  const folder = fs.mkdtempSync(path.join(tmpdir(), 'safe-sycl-ocloc-'));
  let failed = 0;
  const check = async (kernel) => {
    const problem = await compile(kernel, compiler, folder);
    if (problem) console.log(`FAILED ${problem}`);
    if (problem) failed++;
  };
  const schedule = scheduler();
  await Promise.all(kernels.map((kernel) => schedule(() => check(kernel))));
  fs.rmSync(folder, { recursive: true });
  console.log(
    `${total - failed} of ${total} kernels compile for ${Object.keys(CARDS).join(' and ')}`,
  );
  if (failed > 0) process.exitCode = 1;
}

main(process.argv[2]).catch((error) => {
  console.error(`intel-gpus: ${error.message}`);
  process.exitCode = 1;
});
