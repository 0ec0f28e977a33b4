'use strict';

// Usage: node test/package/check.js [--tarball FILE | --git [--ignore-scripts] [--host-only]]
// Installs the package as a user would, in an empty project with an empty cache, and tries it before
// and after `setup`. It needs the network and takes minutes, so Jest leaves it out. --git installs
// the last commit, and --host-only then stops before `setup` compiles every kernel.
// SAFE_SYCL_TARGETS narrows the prebuilds that are made and tried.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { parseArgs } = require('node:util');
const { chosenTargets } = require('../../scripts/targets');
const { ROOT } = require('../node');
const { emulatorOf } = require('../platforms/emulators');
const { checkContents } = require('./contents');
const { Project } = require('./project');
const trials = require('./trials');

const { values: flags } = parseArgs({
  options: {
    git: { type: 'boolean' },
    'host-only': { type: 'boolean' },
    'ignore-scripts': { type: 'boolean' },
    tarball: { type: 'string' },
  },
});

const project = new Project();

function pack() {
  const args = ['pack', '--loglevel=warn', '--pack-destination', project.scratch];
  execFileSync('npm', args, { cwd: ROOT, stdio: ['ignore', 2, 2] });
  const { name, version } = require('../../package.json');
  return path.join(project.scratch, `${name}-${version}.tgz`);
}

function install(source) {
  const skip = flags['ignore-scripts'] ? ['--ignore-scripts'] : [];
  project.run(['npm', 'install', '--no-audit', '--no-fund', ...skip, source]);
  assert(!fs.existsSync(path.join(project.installed, 'build')), 'the installed copy has a build/');
}

function checkTarball(tarball) {
  install(tarball);
  const targets = chosenTargets();
  checkContents(tarball, project.installed, targets);
  trials.tryWithoutSycl(project);
  trials.tryKernel(project);
  trials.tryDeclarations(project);
  for (const target of targets.filter(({ triple }) => triple)) {
    const emulator = emulatorOf(target);
    if (emulator) trials.tryEmulated(project, target, emulator);
  }
  assert.equal(trials.tryWithSycl(project).compiler, null, 'the tarball must need no compiler');
}

function checkGit() {
  install(`git+${pathToFileURL(ROOT)}`);
  // Unless scripts were skipped, the install has built the host device, and this has nothing to do.
  const setUp = () => project.command(['setup'], { SAFE_SYCL_TOOLCHAIN: 'none' });
  if (!flags['ignore-scripts']) trials.tryReadme(project);
  assert.match(setUp(), /^Ready, with the host device alone/m);

  trials.tryWithoutSycl(project);
  trials.tryDeclarations(project);
  trials.tryConformance(project);
  if (!flags['host-only']) trials.tryWithSycl(project);
}

try {
  if (flags.git) checkGit();
  else checkTarball(flags.tarball ? path.resolve(flags.tarball) : pack());
  console.log('The package installs and works.');
} catch (error) {
  console.error(error.message, error.stdout ?? '');
  process.exitCode = 1;
} finally {
  project.remove();
}
