'use strict';

/** Returns the error that a function throws, or that its promise is rejected with. */
async function failureOf(call) {
  try {
    await call();
  } catch (error) {
    return error;
  }
  throw new Error('The call did not fail.');
}

module.exports = { failureOf };
