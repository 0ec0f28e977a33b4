// What each step of a table adds to a plan.

import { shown, typeError } from '../../core/arguments';
import { conditionFrom, namedFrom, type Callback } from '../../program/callbacks';
import { Invocation, Trait, type Term } from '../../program/terms';
import { keptApart } from '../../program/typing/columns';
import { keyNodes } from '../../program/typing/totals';
import { totalsIn } from '../../program/windows';
import { termNamed } from '../row';
import { FirstOfEachKey, Limit } from './gates';
import type { Plan } from './plan';

/** If a later step uses one of the running values in `term` too, it must be that of this step's rows. */
function settleRunning(plan: Plan, { node }: Term): void {
  if (node.traits & Trait.runs) for (const each of plan.loop.running) plan.settle(each);
}

export function filter(plan: Plan, callback: Callback): void {
  const condition = conditionFrom(callback, plan.row);
  plan.formulaFor([['', condition]]);
  plan.loop.filter(condition.node);
  settleRunning(plan, condition);
}

export function derive(plan: Plan, callback: Callback): void {
  const { columns } = plan;
  const named = namedFrom('derive', callback, plan.row);
  // A column that is only passed on is not read for that.
  const made = named.filter(([name, term]) => term !== columns.get(name));
  for (const [name, { node }] of made) {
    if (totalsIn(node).length === 0) continue;
    throw typeError(`derive: '${name}' is a total; to give it to each row, add .over()`);
  }
  plan.formulaFor(made, true);
  for (const [name, term] of made) {
    plan.compute(term, name);
    settleRunning(plan, term);
  }
  const terms = new Map<string, Term>(made);
  plan.columns = {
    isUntyped: columns.isUntyped,
    names: () => [...new Set([...columns.names(), ...terms.keys()])],
    get: (name) => terms.get(name) ?? columns.get(name),
  };
}

/**
 * A row that fails after a gate is taken out of the running values before it, which the gate would not know.
 * So if that could happen, the loop ends here.
 */
function afterGate(plan: Plan): void {
  plan.loop.filters = true;
  if (plan.skipsFailures && plan.loop.running.length > 0) plan.cut();
}

export function distinct(plan: Plan, given: readonly string[]): void {
  const { call, columns, loop } = plan;
  const names = given.length > 0 ? given : columns.names();
  const terms = names.map((name) => ({
    ...termNamed('distinct', columns, name),
    label: shown(name),
  }));
  const keys = keyNodes(new Invocation('distinct'), terms).map(keptApart);
  if (keys.length === 0) return limit(plan, 1);
  for (const key of keys) loop.compute(key);
  loop.filter(new FirstOfEachKey(call, plan.formulaFor([]), keys).node);
  afterGate(plan);
}

export function limit(plan: Plan, rows: number): void {
  const { call, loop, takeFirst, skipsFailures } = plan;
  if (takeFirst) return takeFirst(rows);
  loop.formula.gates.push(new Limit(call, loop.formula, rows, loop.filters || skipsFailures));
  afterGate(plan);
}
