'use strict';

// Usage: node test/package/check.js [--git [--ignore-scripts] | --tarball FILE]
// Installs the package as a user would, in an empty project with an empty cache, and tries it. It
// needs the network, and with --git (the last commit) it compiles every kernel, so Jest leaves it out.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { parseArgs } = require('node:util');
const { checkContents } = require('./contents');

const root = path.resolve(__dirname, '../..');
const { values: flags } = parseArgs({
  options: {
    git: { type: 'boolean' },
    'ignore-scripts': { type: 'boolean' },
    tarball: { type: 'string' },
  },
});

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'safe-sycl-package-')));
const project = path.join(scratch, 'project');
const installed = path.join(project, 'node_modules/safe-sycl');
const cache = path.join(scratch, 'cache');

// Nothing that this checkout, an activated oneAPI or `npm run` has set may help the installed copy.
const env = { ...process.env, SAFE_SYCL_CACHE: cache, SAFE_SYCL_TOOLCHAIN: 'conda' };
for (const name of ['LD_LIBRARY_PATH', 'NODE_PATH', 'npm_config_local_prefix']) delete env[name];

function run(program, args, options = { cwd: project, env }) {
  console.error(`$ ${path.basename(program)} ${args.join(' ')}`);
  const stdio = ['ignore', 'pipe', 'inherit'];
  return execFileSync(program, args, { ...options, stdio, encoding: 'utf8' });
}

const command = (...args) => run('npx', ['--no', 'safe-sycl', ...args]);

function runFile(name, text) {
  fs.writeFileSync(path.join(project, name), text);
  return run(process.execPath, [name]);
}

function source() {
  if (flags.git) return `git+${pathToFileURL(root)}`;
  if (flags.tarball) return path.resolve(flags.tarball);
  run('npm', ['pack', '--loglevel=warn', '--pack-destination', scratch], { cwd: root });
  const { name, version } = require('../../package.json');
  return path.join(scratch, `${name}-${version}.tgz`);
}

function install() {
  const from = source();
  fs.mkdirSync(project);
  fs.writeFileSync(path.join(project, 'package.json'), '{ "private": true }\n');
  const skip = flags['ignore-scripts'] ? ['--ignore-scripts'] : [];
  run('npm', ['install', '--no-audit', '--no-fund', ...skip, from]);
  assert(!fs.existsSync(path.join(installed, 'build')), 'installing started a native build');
  if (!flags.git) checkContents(from, installed);
}

function setUp() {
  if (!flags['ignore-scripts']) {
    const early = "require('safe-sycl').sum(Uint8Array.of(1), {}).catch((e) => console.log(e))";
    const onCpu = { cwd: project, env: { ...env, SAFE_SYCL_DEVICE: 'cpu' } };
    assert.match(run(process.execPath, ['-e', early], onCpu), /Run: npx safe-sycl setup/);
  }
  assert.match(command('setup'), /^Ready/m);
  const report = JSON.parse(command('doctor', '--json'));
  assert(report.runtime.startsWith(cache), `it used the runtime in ${report.runtime}`);
  assert(report.devices.some(({ type, problem }) => type === 'cpu' && problem === null));
  assert(fs.existsSync(path.join(report.includeDir, 'safe_numbers.hpp')));
  if (!flags.git) assert.equal(report.compiler, null, 'the tarball must need no compiler');
}

function tryReadme() {
  const readme = fs.readFileSync(path.join(root, 'README.md'), 'utf8');
  const [, example] = /^```js\n(.*?)^```/ms.exec(readme);
  const asModule = example.replace(
    /const (\{[^}]*\}) = require\(('[^']+')\);/g,
    'import $1 from $2;',
  );
  assert.notEqual(asModule, example, "the README's first example does not require the package");

  const required = runFile('example.cjs', example);
  const imported = runFile('example.mjs', asModule);
  console.error(required);
  assert.notEqual(required, '', "the README's first example printed nothing");
  assert.equal(imported.replaceAll('example.mjs', 'example.cjs'), required);
}

function tryDeclarations() {
  const text = fs.readFileSync(path.join(__dirname, 'consumer.mts'), 'utf8');
  for (const name of ['typed.cts', 'typed.mts']) fs.writeFileSync(path.join(project, name), text);
  run(process.execPath, [
    require.resolve('typescript/bin/tsc'),
    ...['--strict', '--module', 'node16', '--target', 'es2022'],
    ...['--types', 'node', '--typeRoots', path.join(root, 'node_modules/@types')],
    ...['typed.cts', 'typed.mts'],
  ]);
  for (const name of ['typed.cjs', 'typed.mjs']) {
    assert.equal(run(process.execPath, [name]), '23n\noverflow 1\n');
  }
}

try {
  install();
  setUp();
  tryReadme();
  tryDeclarations();
  console.log('The package installs and works.');
} catch (error) {
  console.error(error.message, error.stdout ?? '');
  process.exitCode = 1;
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
