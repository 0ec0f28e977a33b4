'use strict';

// What a prebuild needs of its system, read from its symbols. This holds each to the oldest system
// that the manual names, and it is all that can be told of one that cannot run here.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const path = require('node:path');

const NEWEST_VERSIONS = { GLIBC: '2.28', GCC: '7.0.0' };
const LINUX_LIBRARY = /^(lib(c|m|dl|rt|pthread|gcc_s)\.so|ld-linux)/;
const WINDOWS_LIBRARY = /^(kernel32|ntdll|advapi32|api-ms-win-(crt|core)-[\w-]+)\.dll$/i;
const NODE_API = /^_?(napi|node_api)_/;

/** Some of the functions that a cross-compiled addon must bring, as not every system's are right. */
const OWN_MATH = /^_?(fma|cbrt|lgamma|tgamma|log2|log10)f?$/;

function linesOf(pattern, program, ...args) {
  const output = execFileSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
  const found = [...output.matchAll(pattern)].map((match) => match.slice(1));
  assert(found.length > 0, `${program} ${args.join(' ')} showed nothing like ${pattern}`);
  return found;
}

const isNewer = (a, b) => a.localeCompare(b, 'en', { numeric: true }) > 0;

// Each of these gives the names that `file` imports, and those of its `faults`.
const READERS = {
  Linux(file) {
    const libraries = linesOf(/NEEDED.*\[(.+)\]/g, 'readelf', '-d', file).flat();
    const symbols = linesOf(/ GLOBAL .* UND (\w+)(?:@(\w+)_(\S+))?/g, 'readelf', '-Ws', file);
    // musl's symbols have no versions. With glibc, one that has none was found in no library.
    const isTooNew = ([name, library, version]) =>
      library
        ? isNewer(version, NEWEST_VERSIONS[library] ?? '')
        : file.endsWith('.glibc.node') && !NODE_API.test(name);
    const exported = linesOf(/ (?:GLOBAL|WEAK|UNIQUE) +\w+ +\d+ (\S+)/g, 'readelf', '-Ws', file);
    return {
      names: symbols.map(([name]) => name),
      faults: [
        ...libraries.filter((name) => !LINUX_LIBRARY.test(name)),
        ...symbols.filter(isTooNew).map((parts) => parts.join(' ')),
        ...exported.flat().filter((name) => !NODE_API.test(name)),
      ],
    };
  },

  // The linker leaves any name that it cannot find to be looked up as the addon loads.
  Darwin(file) {
    const nm = require('../../dist/tools/toolchain').findCompiler().tool('llvm-nm');
    const symbols = linesOf(/\(undefined\) .*external (\S+) \((.+)\)/g, nm, '-mu', file);
    const isMissing = ([name, source]) => source !== 'from libSystem' && !NODE_API.test(name);
    return { names: symbols.map(([name]) => name), faults: symbols.filter(isMissing) };
  },

  Windows(file) {
    const libraries = linesOf(/DLL Name: (\S+)/g, 'objdump', '-p', file).flat();
    return {
      names: linesOf(/^\t[\da-f]+\t +\d+ +(\w+)$/gm, 'objdump', '-p', file).flat(),
      faults: libraries.filter((name) => !WINDOWS_LIBRARY.test(name)),
    };
  },
};

/** `target` is one of scripts/targets.js, and `prebuilds` the folder that has its file. */
function checkImports({ name, file, system, triple }, prebuilds) {
  const { names, faults } = READERS[system](path.join(prebuilds, file));
  const all = [...faults, ...names.filter((symbol) => triple && OWN_MATH.test(symbol))];
  assert(all.length === 0, `The ${name} prebuild must not have these: ${all.join(', ')}`);
}

module.exports = { checkImports };
