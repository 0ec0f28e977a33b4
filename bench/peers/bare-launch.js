'use strict';

const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { capture } = require('../../dist/tools/build/icpx');
const { ensureCompiler } = require('../../dist/tools/toolchain');

/** Builds the program, and returns a function that runs it for its two times. */
async function bareLaunch() {
  const compiler = await ensureCompiler();
  const program = path.join(__dirname, '../../build/bare-launch');
  const flags = [
    '-fsycl',
    '-std=c++20',
    '-O2',
    '-pthread',
    '-Wall',
    '-Wextra',
    '-Werror',
    `-Wl,-rpath,${compiler.libraryDir}`,
  ];
  const source = path.join(__dirname, 'bare-launch.cpp');
  await capture(compiler, 'compiling', [...compiler.hostFlags, ...flags, source, '-o', program]);
  const env = { ...process.env, ...compiler.environment };
  return () => JSON.parse(execFileSync(program, { encoding: 'utf8', env }));
}

module.exports = { bareLaunch };
