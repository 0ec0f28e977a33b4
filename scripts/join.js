'use strict';

// Joins each public entry into one file, and points tsc's output for the entry at it. Node takes
// several times as long to load the same code from a hundred files, at every start of a user's process.

const fs = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');

/** The folders that lib/arrow imports from. It gets them from the main file, so each class exists once. */
const SHARED = ['api', 'execute', 'streams', 'runtime', 'program', 'columns', 'text', 'core'];
const SHARED_IMPORT = /require\("(?:\.\.\/)+([\w/-]+)"\)/g;

/** A test may be loading the file, so one that is up to date is left alone. */
function write(file, text) {
  if (fs.existsSync(file) && fs.readFileSync(file, 'utf8') === text) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

/** The text of a file that exports each of `modules` under its path in lib/. */
function bundle(root, modules, external = []) {
  const lines = modules.map((name) => `export * as '${name}' from './${name}';`);
  const { outputFiles } = createRequire(path.join(root, 'package.json'))('esbuild').buildSync({
    stdin: { contents: lines.join('\n'), resolveDir: path.join(root, 'lib') },
    absWorkingDir: root,
    bundle: true,
    platform: 'node',
    target: 'node20',
    packages: 'external',
    external,
    write: false,
  });
  // esbuild puts `_` before the name of a class that mentions itself. Its own remedy, keepNames, adds a
  // fifth to the time of loading, and slows every call that makes a closure.
  return outputFiles[0].text.replace(/= class _(\w+).*\{$/gm, "$& static name = '$1';");
}

function pointAt(joined, entry, name) {
  const from = `./${path.relative(path.dirname(entry), joined)}`;
  // Each name is spelt out, because an ES module can import no other.
  const names = Object.keys(require(joined)[name]).map((key) => `exports.${key} = all.${key};\n`);
  const head = `'use strict';\nconst all = require('${from}')['${name}'];\n`;
  const mark = "Object.defineProperty(exports, '__esModule', { value: true });\n";
  write(entry, head + mark + names.join(''));
}

/** `root` has lib/, the dist/ that tsc made of it, and esbuild among its node_modules. */
function joinEntries(root) {
  // They lie one folder down, as lib/core/package.ts expects of the file that it is in.
  const [main, arrow] = ['main', 'arrow'].map((name) => path.join(root, `dist/joined/${name}.js`));
  const arrowEntries = ['arrow/index', 'arrow/entry'];
  const external = SHARED.flatMap((folder) => [`../${folder}/*`, `../../${folder}/*`]);
  const arrowText = bundle(root, arrowEntries, external);
  const shared = new Set([...arrowText.matchAll(SHARED_IMPORT)].map(([, name]) => name));
  write(main, bundle(root, ['index', ...shared]));
  write(arrow, arrowText.replace(SHARED_IMPORT, 'require("./main.js")["$1"]'));

  pointAt(main, path.join(root, 'dist/index.js'), 'index');
  for (const name of arrowEntries) pointAt(arrow, path.join(root, `dist/${name}.js`), name);
}

module.exports = { joinEntries };
