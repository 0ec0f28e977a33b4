'use strict';

// An empty project in a temporary folder, with a cache of its own, into which the package is installed.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/** Nothing that this checkout, an activated oneAPI or `npm run` has set may help the installed copy. */
const INHERITED = /^(SAFE_SYCL_.*|LD_LIBRARY_PATH|NODE_PATH|npm_config_local_prefix)$/;

class Project {
  scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'safe-sycl-package-')));
  folder = path.join(this.scratch, 'project');
  installed = path.join(this.folder, 'node_modules/safe-sycl');
  cache = path.join(this.scratch, 'cache');
  environment = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
    SAFE_SYCL_CACHE: this.cache,
    // This hides an installed oneAPI.
    SAFE_SYCL_TOOLCHAIN: 'conda',
  };

  constructor() {
    fs.mkdirSync(this.folder);
    this.write('package.json', '{ "private": true }\n');
  }

  write(name, text) {
    fs.writeFileSync(path.join(this.folder, name), text);
    return name;
  }

  /** Gives standard output, and throws unless the program succeeds. */
  run([program, ...args], variables) {
    console.error(`$ ${path.basename(program)} ${args.join(' ')}`);
    return execFileSync(program, args, {
      cwd: this.folder,
      env: { ...this.environment, ...variables },
      stdio: ['ignore', 'pipe', 'inherit'],
      encoding: 'utf8',
    });
  }

  node(args, variables) {
    return this.run([process.execPath, ...args], variables);
  }

  command(args, variables) {
    return this.run(['npx', '--no', 'safe-sycl', ...args], variables);
  }

  remove() {
    fs.rmSync(this.scratch, { recursive: true, force: true });
  }
}

module.exports = { Project };
