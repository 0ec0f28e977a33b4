'use strict';

const { devices } = require('safe-sycl');

/** The id of the SYCL CPU device: opencl:0, unless a GPU has that. Without one, its tests fail. */
function syclCpu() {
  const found = devices().find(({ type, backend }) => type === 'cpu' && backend !== 'host');
  return found?.id ?? 'opencl:0';
}

module.exports = { syclCpu };
