'use strict';

// Runs clang-tidy on sources under native/, and through them on the headers that .clang-tidy names.

const { execFile } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const root = path.resolve(__dirname, '../..');
const TREE = 'build/cmake';

const KERNELS = 'native/kernels';

// clang-tidy takes a source's flags from CMake, which does not compile the kernels. Most of their
// headers are included only by generated sources, so they are all added to the kernel source being
// checked.
function argumentsFor(file, compiler) {
  if (!file.startsWith(KERNELS)) return ['-p', TREE, file];
  const headers = fs
    .readdirSync(path.join(root, KERNELS), { recursive: true })
    .filter((name) => name.endsWith('.hpp'))
    .flatMap((name) => ['-include', path.join(root, KERNELS, name)]);
  const flags = ['-std=c++20', '-fsycl', '-DSAFE_NUMBERS_ENABLE_SYCL', '-Inative/include'];
  // The analyser takes the bytes of a failure's report, copied one by one, to be uninitialised.
  const checks = '--checks=-clang-analyzer-core.uninitialized.Assign';
  return [checks, file, '--', ...flags, ...compiler.hostFlags, ...headers];
}

function tidy(program, file, compiler) {
  const env = { ...process.env, ...compiler.environment };
  const args = ['--quiet', ...argumentsFor(file, compiler)];
  return new Promise((resolve) => {
    execFile(program, args, { cwd: root, env, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      resolve(error ? stdout || `${file}: ${stderr || error.message}\n` : ''),
    );
  });
}

/** Resolves to whether `files` are clean. */
async function clangTidy(files) {
  const compiler = await require('../../dist/tools/toolchain').ensureCompiler();
  const program = compiler.tool('clang-tidy');
  if (!program) throw new Error('clang-tidy is neither in the toolchain nor on PATH');
  const { buildNative } = require('../../dist/tools/toolchain/native-build');
  // This target brings the tree's compile_commands.json up to date, and compiles nothing.
  await buildNative({ buildDir: TREE, target: 'build.ninja' });

  // Findings are shown once each, though one in a header is reported for every source that includes
  // it.
  const findings = new Set();
  const size = (file) => fs.statSync(path.join(root, file)).size;
  const check = async (file) => {
    const output = await tidy(program, file, compiler);
    for (const finding of output.split(/^(?=\S+:\d+:\d+: error: )/m)) {
      const [heading] = finding.split('\n', 1);
      if (!finding || findings.has(heading)) continue;
      findings.add(heading);
      process.stdout.write(finding);
    }
  };
  const schedule = require('../../dist/tools/build/scheduler').scheduler();
  const largestFirst = files.toSorted((a, b) => size(b) - size(a));
  await Promise.all(largestFirst.map((file) => schedule(() => check(file))));
  return findings.size === 0;
}

module.exports = { clangTidy };
