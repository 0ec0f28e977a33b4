'use strict';

const { ROOT, callInChild, runNodeSync } = require('../node');

module.exports = {
  ROOT,
  node: (args, env) => runNodeSync(args, { env }),
  inChild: (scenario, env) => callInChild(scenario, undefined, env).result,
};
