'use strict';

const { testCasesOf } = require('../native/cases');
const { FULL } = require('../tier');

testCasesOf('sanitized', 'test/native/host/csv.cpp', FULL ? ['-O1', '-DRUNS=50000'] : []);
