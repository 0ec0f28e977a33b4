'use strict';

// What is tried on an installed copy. Each function takes a Project.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT } = require('../node');
const { releasedPack } = require('./released-pack');

/** An example, written for either module system, as a file for each. */
function inBothSystems(example) {
  const importing = example.replace(
    /const (\{[^}]*\}) = require\(('[^']+')\);/g,
    'import $1 from $2;',
  );
  const requiring = example.replace(
    /import (\{[^}]*\}) from ('[^']+');/g,
    'const $1 = require($2);',
  );
  assert.notEqual(importing, requiring, "the README's first example does not load the package");
  return { 'example.mjs': importing, 'example.cjs': `(async () => {\n${requiring}})();\n` };
}

/** Runs the README's first example, and expects the output shown there. */
function tryReadme(project, variables, node = [process.execPath]) {
  const readme = fs.readFileSync(path.join(ROOT, 'README.md'), 'utf8');
  const [, example, output] = /^```js\n(.*?)^```.*?^```text\n(.*?)^```/ms.exec(readme);
  for (const [name, text] of Object.entries(inBothSystems(example))) {
    const printed = project.run([...node, project.write(name, text)], variables);
    // Bun prints a string in double quotes.
    assert.equal(printed.replaceAll('"', "'"), output.replaceAll('"', "'"));
  }
}

function tryDeclarations(project) {
  const text = fs.readFileSync(path.join(__dirname, 'consumer.mts'), 'utf8');
  project.node([
    require.resolve('typescript/bin/tsc'),
    ...['--strict', '--module', 'node16', '--target', 'es2022'],
    ...['--types', 'node', '--typeRoots', path.join(ROOT, 'node_modules/@types')],
    ...['typed.cts', 'typed.mts'].map((name) => project.write(name, text)),
  ]);
  for (const name of ['typed.cjs', 'typed.mjs']) {
    assert.equal(project.node([name]), '23n\noverflow 1\n');
  }
}

/** Runs this checkout's conformance cases on the installed copy's addon. */
function tryConformance(project) {
  const runner = require.resolve('../platforms/host-conformance');
  console.error(project.node([runner], { SAFE_SYCL_PREBUILD: project.installed }));
}

/** Another system's runtime finds its own prebuild, and the commands say what it cannot have. */
function tryEmulated(project, { name }, { command, variables }) {
  tryReadme(project, variables, command);
  const run = (...args) =>
    project.run([...command, 'node_modules/safe-sycl/bin/safe-sycl.js', ...args], variables);
  assert.match(run('doctor'), /^All is well.*SYCL needs Linux on x64 with glibc/s);
  assert.match(run('setup'), /^Ready, with the host device alone/);
  const outcome = launchPack(project, currentPack(), command, variables);
  if (name.startsWith('linux')) requireInterest(outcome);
  else assert.match(outcome.fitting.message, new RegExp(`has no code for ${name}. Packs run on`));
}

/** The manual's first kernel needs no more than the package. */
function tryKernel(project) {
  requireInterest(launchPack(project, currentPack()));
  assert(!fs.existsSync(project.cache), 'something was put in the cache');
}

function launchPack(project, pack, command = [process.execPath], variables = {}) {
  const copy = path.join(project.folder, 'pack');
  fs.rmSync(copy, { recursive: true, force: true });
  fs.cpSync(pack, copy, { recursive: true });
  fs.copyFileSync(path.join(__dirname, 'launch.js'), path.join(project.folder, 'launch.js'));
  const outcome = JSON.parse(project.run([...command, 'launch.js'], variables));
  assert.equal(outcome.device, 'host:0');
  return outcome;
}

function requireInterest({ fitting, overflowing }) {
  assert.deepEqual(fitting, ['125', '1', '12500000000000']);
  assert.deepEqual([overflowing.name, overflowing.index], ['OverflowError', 1]);
  assert.match(overflowing.message, /interest\.cpp:6/);
}

/** The manual's first kernel, as this checkout builds it for every host that it can. */
function currentPack() {
  const pack = path.join(ROOT, 'build/packs/every-host');
  const build = ['build', 'examples/kernels/interest.cpp', '--host', 'linux-arm64,darwin-arm64'];
  const args = ['bin/safe-sycl.js', ...build, '--out', pack];
  execFileSync(process.execPath, args, { cwd: ROOT, stdio: [0, 2, 2] });
  return pack;
}

function doctor(project) {
  const report = JSON.parse(project.command(['doctor', '--json'], { CUDA_VISIBLE_DEVICES: '' }));
  const working = report.devices.filter(({ problem }) => problem === null).map(({ id }) => id);
  return { ...report, working };
}

/** With no runtime, the host device works, and a pack of the first release says what it lacks. */
function tryWithoutSycl(project) {
  // An empty PATH has no conda client and no compiler.
  tryReadme(project, { PATH: '' });
  const { runtime, working, notes } = doctor(project);
  assert.deepEqual({ runtime, working }, { runtime: null, working: ['host:0'] });
  assert.match(notes.join('\n'), /npx safe-sycl setup/);

  const { fitting } = launchPack(project, releasedPack());
  assert.equal(fitting.code, 'ERR_NO_DEVICE');
  assert.match(fitting.message, /npx safe-sycl setup/);
  assert(!fs.existsSync(project.cache), 'something was put in the cache');
}

/** `setup` adds the SYCL CPU device, and with it packs. Gives what `doctor` then reports. */
function tryWithSycl(project) {
  assert.match(project.command(['setup']), /^Ready\. /m);
  const report = doctor(project);
  assert(report.runtime.startsWith(project.cache), `it used the runtime in ${report.runtime}`);
  for (const id of ['host:0', 'opencl:0']) assert(report.working.includes(id), `${id} fails`);
  assert(fs.existsSync(path.join(report.includeDir, 'safe_numbers.hpp')));
  tryReadme(project);

  requireInterest(launchPack(project, releasedPack()));
  return report;
}

module.exports = {
  tryConformance,
  tryDeclarations,
  tryEmulated,
  tryKernel,
  tryReadme,
  tryWithoutSycl,
  tryWithSycl,
};
