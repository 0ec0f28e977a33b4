'use strict';

const missing = new Set();

/** A package, or undefined if it is not installed, which is said once. */
function optional(name) {
  try {
    require.resolve(name);
  } catch {
    if (!missing.has(name)) console.log(`  ${name} is not installed, so it is left out.`);
    missing.add(name);
    return undefined;
  }
  return require(name);
}

module.exports = { missing, optional };
