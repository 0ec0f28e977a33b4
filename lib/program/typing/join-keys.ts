// Brings the keys of a join to one element type, in which they are equal just when their values are.

import { typeError } from '../../core/arguments';
import { MAX_PRECISION } from '../../core/decimal-type';
import { FACTS } from '../../core/element-types';
import { isExact, isFloat, isTime, scaleOf } from '../../core/value-types';
import { constant, converted, listOf, Node, test, type Invocation, type Term } from '../terms';
import { countsOf } from './comparisons';
import { withMasksAsConditions } from './literals';
import { isDuration } from './time';
import { keyNode, toKey } from './totals';
import { domainWords } from './wording';

export type KeyPair = [ours: Node, theirs: Node];

/** Our number in the type of theirs, and null if theirs can have no such number. */
function asTheirs(ours: Term, theirs: Term, isAsOf: boolean): Node {
  const { type } = theirs.stored;
  const shift = scaleOf(theirs.type) - scaleOf(ours.type);
  if (shift === 0 && ours.stored.type === type) return ours.stored;
  const scaled =
    shift === 0
      ? ours.stored
      : new Node('scale', 'i128', {
          a: converted(ours.node, 'i128'),
          shift,
          digits: MAX_PRECISION,
          rounding: isAsOf ? 'floor' : undefined,
        });
  const a = new Node('or_null', type, { a: converted(scaled, type) });
  if (!isAsOf) return a;
  // One that is too large comes after all of theirs, and one that is too small after none.
  const b = new Node('choose', type, {
    a: test('gt', ours.stored, constant(ours.stored.type, 0n)),
    b: constant(type, FACTS[type].max),
    c: new Node('null', type),
  });
  return new Node('coalesce', type, { a, b });
}

/** Each term has a `label`, for errors. With `isAsOf`, the order of the values is kept too. */
export function keyPair(call: Invocation, given: [Term, Term], isAsOf: boolean): KeyPair {
  const [ours, theirs] = withMasksAsConditions(given);
  if (!isAsOf) for (const key of given) toKey(call, key);
  if (ours.type === 'unknown' || theirs.type === 'unknown')
    return [new Node('null', keyNode(theirs).type), keyNode(theirs)];
  if (isExact(ours.type) && isExact(theirs.type))
    return [asTheirs(ours, theirs, isAsOf), theirs.stored];
  if (isTime(ours.type) && isTime(theirs.type) && isDuration(ours.type) === isDuration(theirs.type))
    return countsOf(call, ours, theirs);
  if (ours.type !== theirs.type) {
    const [first, second] = given.map(({ label, type }) => `${label} (${String(type)})`);
    const advice = [ours, theirs].some(({ type }) => isFloat(type)) ? '; cast one first' : '';
    throw typeError(`${call.name}: the keys ${first} and ${second} are of unlike kinds${advice}`);
  }
  if (isAsOf && ours.type === 'string')
    throw typeError(`${call.name}: asOf takes numbers or times, and ${given[0].label} is a string`);
  return [keyNode(ours), keyNode(theirs)];
}

/** Fails the rows where `holds` is false, and shows their `keys`. */
export function ensuringKeys(call: Invocation, holds: Node, keys: Term[], message: string): Node {
  const blame = { ...call.blame([], domainWords(message)), listed: keys };
  return new Node('ensure', 'u8', { a: holds, b: holds, c: listOf(keys.map(keyNode)), blame });
}
