// Reads the arguments of the steps that name columns.

import {
  expected,
  isRecord,
  refuseExtra,
  toChoice,
  toOptions,
  typeError,
} from '../../core/arguments';
import type { CallSite } from '../../core/call-site';
import type { Chain, Step } from '../../execute/query';
import { termNamed } from '../../execute/row';
import { join, type NamePair } from '../../execute/steps/join';
import { orderBy } from '../../execute/steps/order';
import { Invocation } from '../../program/terms';

function toName(what: string, value: unknown, wanted = "a column's name"): string {
  if (typeof value === 'string') return value;
  throw expected(what, wanted, value);
}

export const toNames = (where: string, given: unknown[]): string[] => [
  ...new Set(given.map((name) => toName(`${where}: each key`, name))),
];

/** A key of `orderBy` that goes from the greatest value to the least. */
export class Descending<Name extends string = string> {
  /** Keeps any other object that has a `name` from passing for one. */
  declare private readonly brand: never;

  constructor(readonly name: Name) {}
}

/**
 * Orders by a column from its greatest value to its least. Nulls still come last.
 *
 *     table.orderBy(desc('net'), 'customer');
 */
export function desc<const Name extends string>(name: Name): Descending<Name> {
  refuseExtra('desc', arguments, 1);
  return new Descending(toName('desc: the key', name) as Name);
}

export function orderStep(given: unknown[]): Step {
  if (given.length === 0) throw typeError('orderBy: it needs at least one key');
  const keys = given.map((key) => {
    const descending = key instanceof Descending;
    const wanted = "a column's name, or desc(name); derive a value to order by it";
    return { name: toName('orderBy: each key', descending ? key.name : key, wanted), descending };
  });
  return {
    add(plan) {
      const terms = keys.map(({ name, descending }) => {
        return { term: termNamed('orderBy', plan.columns, name), descending };
      });
      orderBy(plan, terms);
    },
  };
}

function toPairs(what: string, value: unknown = []): NamePair[] {
  const wanted = "a column's name, a list of names, or { ours: 'theirs' }";
  return Array.from(Array.isArray(value) ? value : [value]).flatMap((each): NamePair[] => {
    if (isRecord(each))
      return Object.entries(each).map(([ours, theirs]) => [ours, toName(what, theirs, wanted)]);
    const name = toName(what, each, wanted);
    return [[name, name]];
  });
}

/** `site` is where the user wrote the join. */
export function joinStep(other: Chain, options: unknown, site: CallSite): Step {
  const given = toOptions('join', options, ['on', 'asOf', 'missing']);
  const [on, asOfs] = [toPairs('join: on', given.on), toPairs('join: asOf', given.asOf)];
  if (given.asOf !== undefined && asOfs.length !== 1)
    throw typeError(`join: asOf names one column of each table (got ${asOfs.length})`);
  if (on.length + asOfs.length === 0)
    throw typeError("join: it needs a key, as in join(other, { on: 'customer' })");
  const missing =
    given.missing === undefined
      ? undefined
      : toChoice('join: missing', given.missing, ['null', 'skip']);
  const call = Object.assign(new Invocation('join'), { site });
  return {
    other,
    add: (plan, theirs) => join(call, plan, theirs, { on, asOf: asOfs[0], missing }),
  };
}
