'use strict';

// A pretend machine in a temporary folder. The toolchain code runs in a child process whose home and
// PATH lie inside it, so no test can reach a real package manager or the user's cache.

const { spawn } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');

const DIST = path.resolve(__dirname, '../../dist/tools/toolchain');

class Sandbox {
  home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'safe-sycl-')));

  path(...parts) {
    return path.join(this.home, ...parts);
  }

  write(file, text = '') {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), text, { mode: 0o755 });
    return this.path(file);
  }

  addManager(name, folder = 'bin') {
    const script = require.resolve('./fake-manager');
    const text = `#!/bin/sh\nexec "${process.execPath}" "${script}" ${name} "$@"\n`;
    return this.write(`${folder}/${name}`, text);
  }

  /** Lays out a oneAPI as Intel's installer does, and gives the compiler's folder. */
  addOneapi(folder, { version = '2025.3', sycl = 'libsycl.so.8', compiler = true } = {}) {
    const components = {
      [`compiler/${version}`]: [sycl, 'libintelocl.so', 'libOpenCL.so.1', 'libur_loader.so.0'],
      'tbb/2022.3': ['libtbb.so.12'],
      'umf/1.0': ['libumf.so.1'],
      'tcm/1.4': ['libhwloc.so.15'],
    };
    for (const [component, libraries] of Object.entries(components)) {
      for (const library of libraries) this.write(`${folder}/${component}/lib/${library}`);
      const latest = this.path(folder, component, '../latest');
      fs.rmSync(latest, { force: true });
      fs.symlinkSync(path.basename(component), latest);
    }
    if (compiler) this.write(`${folder}/compiler/${version}/bin/icpx`);
    return this.path(folder, 'compiler', version);
  }

  /** What the fake package managers have been asked so far. */
  calls() {
    if (!fs.existsSync(this.path('calls'))) return [];
    const lines = fs.readFileSync(this.path('calls'), 'utf8').split('\n');
    return lines.slice(0, -1).map((line) => JSON.parse(line));
  }

  /** The arguments of each call that a test's fake CMake has recorded. */
  cmakeCalls() {
    return fs.readFileSync(this.path('cmake-calls'), 'utf8').trim().split('\n');
  }

  /** Starts evaluating an expression that sees the exports of lib/tools/toolchain. */
  start(expression, environment = {}) {
    const script = `
      Object.assign(globalThis, require(${JSON.stringify(DIST)}));
      Object.assign(globalThis, require(${JSON.stringify(path.join(DIST, 'native-build'))}));
      (async () => (${expression}))()
        .then((value) => ({ value }), (error) => ({ error: error.message }))
        .then((outcome) => console.log(JSON.stringify(outcome)));`;
    const env = { HOME: this.home, PATH: this.path('bin'), ...environment };
    const child = spawn(process.execPath, ['-e', script], { env });
    const job = { child, stdout: '', stderr: '' };
    child.stdout.on('data', (text) => (job.stdout += text));
    child.stderr.on('data', (text) => (job.stderr += text));
    job.outcome = new Promise((resolve) => child.on('close', resolve)).then(() => ({
      ...JSON.parse(job.stdout || '{}'),
      stderr: job.stderr,
    }));
    return job;
  }

  /** Gives `{ value, stderr }` or `{ error, stderr }`. */
  run(expression, environment) {
    return this.start(expression, environment).outcome;
  }

  remove() {
    fs.rmSync(this.home, { recursive: true, force: true });
  }
}

async function until(condition) {
  const deadline = Date.now() + 30_000;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${condition}`);
    await sleep(10);
  }
}

/** For tests that need a machine with no oneAPI: the sandbox cannot hide a system-wide one. */
const testWithoutSystemOneapi = fs.existsSync('/opt/intel/oneapi') ? test.skip : test;

module.exports = { Sandbox, testWithoutSystemOneapi, until };
