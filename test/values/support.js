'use strict';

const { column, DomainError } = require('safe-sycl');

/** The one value as it prints, or the cause of its refusal after an exclamation mark. */
function read(value, type, options) {
  try {
    return column([value], type, options).at(0);
  } catch (error) {
    if (!(error instanceof DomainError)) throw error;
    return `! ${error.message.replace(/^.* at index 0 as .*?: (?=[a-z])/s, '')}`;
  }
}

/** What `read` gives for a value that is refused, or that is read. */
const outcome = (wanted) =>
  wanted instanceof RegExp ? expect.stringMatching(`^! .*(?:${wanted.source})`) : wanted;

/** Each value's unscaled count, or null if it is blank, or undefined if it is refused. */
function readAll(values, type, options) {
  const refused = new Set();
  const onError = ({ index }) => void refused.add(index);
  const { values: array, validity } = column(values, type, { ...options, nullable: true, onError });
  return Array.from(array.unscaled ?? array, (count, i) => {
    if (refused.has(i)) return undefined;
    return (validity[i >> 3] >> (i & 7)) & 1 ? BigInt(count) : null;
  });
}

/** Fails with the first few values on which `column` and a model differ. Gives the model's answers. */
function compare(values, type, options, model) {
  const got = readAll(values, type, options);
  const wanted = values.map(model);
  const wrong = values.flatMap((value, i) =>
    got[i] === wanted[i] ? [] : [{ value, got: String(got[i]), wanted: String(wanted[i]) }],
  );
  expect(wrong.slice(0, 5)).toEqual([]);
  return wanted;
}

/** The share of a model's answers that are values, which shows that random texts test both ways. */
const shareRead = (answers) => answers.filter((x) => typeof x === 'bigint').length / answers.length;

module.exports = { compare, outcome, read, readAll, shareRead };
