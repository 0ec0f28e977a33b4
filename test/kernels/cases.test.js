'use strict';

const { buildPacks } = require('../../scripts/build-packs');
const { describeCases } = require('../conformance/suite');
const { FULL } = require('../tier');
const { BUILD_TIMEOUT } = require('./support');

const FILES = ['kernels', 'kernels-errors', 'kernels-context', 'kernels-groups'];
const CASES = FILES.flatMap((file) => require(`../conformance/cases/${file}`));

beforeAll(() => buildPacks(['groups', 'launches', 'unchecked']), BUILD_TIMEOUT);

/** The device takes two seconds to compile each type's kernel, so four types stand for all. */
const ONLY_IN_FULL = /: (u16|u32|u64|i8|i16|i32|i128|f64) has group sums/;

describeCases(CASES.filter(({ name }) => FULL || !ONLY_IN_FULL.test(name)));
