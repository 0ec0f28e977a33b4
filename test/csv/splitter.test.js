'use strict';

const { testCasesOf } = require('../native/cases');
const { FULL } = require('../tier');

const SOURCE = 'test/native/host/csv.cpp';

describe('under the sanitizers', () => {
  testCasesOf('sanitized', SOURCE, FULL ? ['-O1', '-DRUNS=50000'] : []);
});

if (FULL) {
  describe('as it is built for processors without SSE2', () => {
    testCasesOf('gcc', SOURCE, ['-O2', '-DRUNS=50000', '-U__SSE2__']);
  });
}
