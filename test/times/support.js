'use strict';

const { Queue, TimeArray, timestamp } = require('safe-sycl');
const { syclCpu } = require('../conformance/sycl-cpu');

const DEVICES = ['host:0', syclCpu()];

/** A queue for each device, by its id, for as long as the file's tests run. */
function openQueues() {
  const queues = {};
  beforeAll(() => DEVICES.forEach((id) => (queues[id] = new Queue(id))));
  afterAll(() => DEVICES.forEach((id) => queues[id].dispose()));
  return queues;
}

/** Milliseconds in a zone, read by Date, so that the package's own reader plays no part. */
const instants = (zone, ...texts) =>
  new TimeArray(
    BigInt64Array.from(texts, (text) => BigInt(Date.parse(text))),
    timestamp('ms', zone),
  );

const dates = (...texts) =>
  new TimeArray(
    Int32Array.from(texts, (text) => Date.parse(text) / 864e5),
    'date',
  );

module.exports = { DEVICES, openQueues, instants, dates };
