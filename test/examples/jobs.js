'use strict';

// What the tests of the billing and ledger examples share.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const acorn = require('acorn');
const { ROOT } = require('../node');

/** Calls `use` with a temporary copy of an example's folder, in which `lines` are added to the files. */
async function withFiles(example, lines, use) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), `${example}-`));
  try {
    fs.cpSync(path.join(ROOT, 'examples', example), folder, { recursive: true });
    for (const [name, line] of Object.entries(lines))
      fs.appendFileSync(path.join(folder, `${name}.csv`), `${line}\n`);
    return await use(folder);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/** The code of some files, without their comments and empty lines. Prettier lays them all out alike. */
function sizeOf(...files) {
  const size = { tokens: 0, lines: 0, loops: 0 };
  for (const file of files) {
    const text = fs.readFileSync(path.join(ROOT, file), 'utf8');
    const tokens = [...acorn.tokenizer(text, { ecmaVersion: 'latest', locations: true })];
    size.tokens += tokens.length;
    size.lines += new Set(tokens.map(({ loc }) => loc.start.line)).size;
    size.loops += tokens.filter(({ value }) => LOOPS.includes(value)).length;
  }
  return size;
}

const LOOPS = ['for', 'while', 'forEach', 'map', 'flatMap', 'reduce', 'sort', 'toSorted', 'find'];

module.exports = { sizeOf, withFiles };
