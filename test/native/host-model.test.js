'use strict';

const { FULL } = require('../tier');
const { COMPILE_TIMEOUT, build, run } = require('./compile');
const { disagreements, driverTypes } = require('./conformance');
const { operationsOf } = require('./model/operations');

const { types, flag } = driverTypes('i8', 'u128', 'f64');

let driver;
beforeAll(() => {
  driver = build('sanitized', 'test/native/driver/driver.cpp', [flag]);
}, COMPILE_TIMEOUT);

describe.each(types)('$name under g++ and the sanitizers', (type) => {
  test('the model covers every operation of the driver', () => {
    const listed = run(driver, ['list', type.name]).trim().split('\n');
    expect(listed.sort()).toEqual(Object.keys(operationsOf(type)).sort());
  });

  test('edge and random cases agree with the model', () => {
    expect(disagreements(driver, 'host', type, FULL ? 'thorough' : 'brief')).toEqual([]);
  });
});
