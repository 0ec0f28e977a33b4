// `select`: a column for each expression that the callback gives.

import type { Result } from '../columns/column';
import { namedFrom, type Callback } from '../program/callbacks';
import type { Planner } from './query';

export type NamedResults = [name: string, column: Result][];

export const selecting =
  (callback: Callback): Planner<NamedResults> =>
  (plan) => {
    const named = namedFrom(plan.call.where, callback, plan.row);
    const [formula, { mayGainNulls }] = [plan.formulaFor(named, true), plan];
    for (const [name, term] of named) formula.store(name, term, term.nullable || mayGainNulls);
    return ({ results }) => named.map(([name], i) => [name, results[i]]);
  };
