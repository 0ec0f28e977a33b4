'use strict';

// Joins the public entries into one file, and points tsc's output for each entry at it. Node takes
// several times as long to load the same code from a hundred files, at every start of a user's process.

const fs = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');

/** They share one file so that they share one copy of each class. */
const ENTRIES = { main: 'index', arrow: 'arrow/index', arrowEntry: 'arrow/entry' };

/** It lies one folder down, as lib/core/package.ts expects of the file that it is in. */
const JOINED = 'dist/joined/safe-sycl.js';

/** A test may be loading the file, so one that is up to date is left alone. */
function write(file, text) {
  if (fs.existsSync(file) && fs.readFileSync(file, 'utf8') === text) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

/** `root` has lib/, the dist/ that tsc made of it, and esbuild among its node_modules. */
function joinEntries(root) {
  const load = createRequire(path.join(root, 'package.json'));
  const lines = Object.entries(ENTRIES).map(
    ([key, file]) => `export * as ${key} from './${file}';`,
  );
  const joined = path.join(root, JOINED);
  const { outputFiles } = load('esbuild').buildSync({
    stdin: { contents: lines.join('\n'), resolveDir: path.join(root, 'lib') },
    absWorkingDir: root,
    bundle: true,
    platform: 'node',
    target: 'node20',
    packages: 'external',
    write: false,
  });
  // esbuild puts `_` before the name of a class that mentions itself. Its own remedy, keepNames, adds a
  // fifth to the time of loading, and slows every call that makes a closure.
  const renamed = /= class _(\w+).*\{$/gm;
  write(joined, outputFiles[0].text.replace(renamed, "$& static name = '$1';"));

  for (const [key, file] of Object.entries(ENTRIES)) {
    const entry = path.join(root, `dist/${file}.js`);
    const from = `./${path.relative(path.dirname(entry), joined)}`;
    // Each name is spelt out, because an ES module can import no other.
    const names = Object.keys(load(joined)[key]).map((name) => `exports.${name} = all.${name};\n`);
    const head = `'use strict';\nconst all = require('${from}').${key};\n`;
    write(
      entry,
      `${head}Object.defineProperty(exports, '__esModule', { value: true });\n${names.join('')}`,
    );
  }
}

module.exports = { joinEntries };
