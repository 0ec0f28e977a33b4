#!/usr/bin/env node
'use strict';

require('../scripts/bootstrap').bootstrap();

require('../dist/tools/cli')
  .main(process.argv.slice(2))
  .then((status) => (process.exitCode = status));
