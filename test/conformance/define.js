'use strict';

const { Random } = require('./inputs');

/**
 * One case for each type, named "<operation> <type>: <claim>". The runners group cases by that
 * prefix, so that no two processes compile the same kernel. `run` gets a generator seeded by the name.
 */
function forTypes(types, operation, claim, run) {
  return types.map((type) => {
    const name = `${operation} ${type}: ${claim}`;
    return { name, run: (queue) => run({ queue, type, random: new Random(name) }) };
  });
}

module.exports = { forTypes };
