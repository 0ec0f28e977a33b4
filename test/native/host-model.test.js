'use strict';

const { COMPILE_TIMEOUT, build, run } = require('./compile');
const { allTypes, disagreements } = require('./conformance');
const { operationsOf } = require('./model/operations');

let driver;
beforeAll(() => {
  driver = build('sanitized', 'test/native/driver/driver.cpp');
}, COMPILE_TIMEOUT);

describe.each(allTypes)('$name under g++ and the sanitizers', (type) => {
  test('the model covers every operation of the driver', () => {
    const listed = run(driver, ['list', type.name]).trim().split('\n');
    expect(listed.sort()).toEqual(Object.keys(operationsOf(type)).sort());
  });

  test('edge and random cases agree with the model', () => {
    expect(disagreements(driver, 'host', type, 'thorough')).toEqual([]);
  });
});
