'use strict';

const { buildPacks } = require('../../scripts/build-packs');
const { describeCases } = require('../conformance/suite');
const { BUILD_TIMEOUT } = require('./support');

const FILES = ['kernels', 'kernels-errors', 'kernels-context', 'kernels-groups'];
const CASES = FILES.flatMap((file) => require(`../conformance/cases/${file}`));

beforeAll(() => buildPacks(['groups', 'launches', 'unchecked']), BUILD_TIMEOUT);

describeCases(CASES);
