// Calls an eager function: reads its arguments, finds or builds its formula, and has the driver run that.

import { hasValidity, isEncoding, isSpan, type Column, type Span } from '../columns/column';
import { refuseExtra, toOptions } from '../core/arguments';
import { isDecimalType } from '../core/decimal-type';
import { failureAt } from '../core/failures';
import { timeTypeOf } from '../core/time-type';
import type { Formula } from '../execute/formula';
import { toPlacement } from '../execute/placement';
import { commonLength } from '../execute/reader';
import { Run, type RunSettings } from '../execute/run';
import { isLiteral } from '../program/typing/literals';
import type { Adapter } from './adapter';
import { PLAIN } from './plain-adapter';
import { withValidity } from './plain-columns';
import { PlanCache } from './plan-cache';
import {
  isColumn,
  OPERAND_NAMES,
  Planning,
  type Arguments,
  type Definition,
  type Finish,
  type OwnOption,
} from './planning';

type Options = Partial<Record<string, unknown>>;

interface Plan {
  formula: Formula;
  /** By `formula.fields`: which operand each is. */
  positions: number[];
  needsSite: boolean;
  finish: Finish;
}

const errorFor: RunSettings['errorFor'] = (site, { kind, index, expression, operands, note }) =>
  failureAt(site, { kind, index, expression, operands, note });

const isPair = (value: unknown): value is unknown[] => Array.isArray(value) && value.length === 2;

/** A pair such as `[min, max]` is copied, so that it cannot change under the plan that was made of it. */
const copied = (value: unknown): unknown => (isPair(value) ? [value[0], value[1]] : value);

/** Lists all that a formula depends on. */
function keyOf(
  { operands, parameters, options, out }: Arguments,
  names: readonly OwnOption[],
): unknown[] {
  const key: unknown[] = [out?.type, out?.encoding];
  for (const operand of operands) {
    if (!isColumn(operand)) key.push(operand);
    else key.push(operand.encoding, operand.type, operand.nullable, hasValidity(operand));
  }
  for (const value of parameters) addTo(key, value);
  for (const name of names) addTo(key, options[name]);
  return key;
}

/** Stands in a key before the two items of a pair. */
const PAIR = Symbol('pair');

function addTo(key: unknown[], value: unknown): void {
  if (isPair(value)) key.push(PAIR, value[0], value[1]);
  else key.push(value);
}

/**
 * Whether a formula built for this item of a key may serve a later call. A Date or one of Arrow's types
 * can change, and a formula over strings gathers their numbers as it runs.
 */
const mayBeKept = (item: unknown): boolean =>
  Object(item) === item
    ? isDecimalType(item) || isEncoding(item) || !!timeTypeOf(item)
    : item !== 'string';

class EagerFunction {
  private readonly plans = new PlanCache<Plan>();
  private readonly optionNames: string[];
  /** How errors name each operand. */
  private readonly operandLabels: string[];

  constructor(
    private readonly definition: Definition,
    private readonly adapter: Adapter,
  ) {
    const { name, operands, options, takesOut } = definition;
    const forArrays = adapter.hasOwnNulls ? [] : ['validity', ...(takesOut ? ['out'] : [])];
    this.optionNames = ['queue', 'signal', ...forArrays, ...options];
    this.operandLabels = OPERAND_NAMES[operands - 1].map((operand) => `${name}: ${operand}`);
  }

  async call(args: unknown[]): Promise<unknown> {
    const { definition, adapter } = this;
    const where = definition.name;
    const last = definition.operands + (definition.parameters?.(args) ?? 0);
    refuseExtra(where, args, last + 1);
    const options = toOptions(where, args[last], this.optionNames);
    const given = this.read(args, last, options);
    const { formula, positions, needsSite, finish } = this.planFor(given);

    const { operands, out } = given;
    const columns = positions.map((i) => operands[i] as Column);
    const labelOf = (i: number): string => formula.fields[i]?.label ?? 'out';
    const rows = commonLength(where, out ? [...columns, out] : columns, labelOf);
    const storage = out && (out.chunks[0].values as Span).storage;
    const onDevice = out ? isOnDevice(out) : columns.some(isOnDevice);
    const placement = toPlacement(where, options.queue, options.signal);
    const run = new Run(formula, { placement, errorFor, out: storage, onDevice, isEager: true });
    const ending = run.add(columns, rows).end();
    const site = needsSite ? run.site : undefined;
    const { results: made, totals } = await ending;
    formula.strings.close();
    const results = adapter.resultsOf(where, made, args);
    return finish({
      args,
      results: Array.isArray(results) ? results : await results,
      totals,
      site,
    });
  }

  private read(args: unknown[], last: number, options: Options): Arguments {
    const { name, takesScalars = false } = this.definition;
    let { validity } = options;
    const operands = this.operandLabels.map((what, i) => {
      const value = args[i];
      if (takesScalars && isLiteral(value)) return value;
      const column = this.toColumn(what, value, takesScalars);
      if (validity === undefined) return column;
      // A null in one operand is enough to make the row null.
      const nullable = withValidity(`${name}: validity`, column, validity);
      validity = undefined;
      return nullable;
    });
    const parameters = [];
    for (let i = operands.length; i < last; i++) parameters.push(copied(args[i]));
    if (options.bounds !== undefined) options.bounds = copied(options.bounds);
    const out =
      options.out === undefined ? undefined : this.toColumn(`${name}: out`, options.out, false);
    return { operands, parameters, options, out };
  }

  private toColumn(what: string, value: unknown, orScalar: boolean): Column {
    const column = this.adapter.operandOf(what, value);
    if (!column) throw this.adapter.notAnOperand(what, value, orScalar);
    return column;
  }

  private planFor(given: Arguments): Plan {
    const { definition, adapter, plans } = this;
    const key = keyOf(given, definition.options);
    const known = plans.get(key);
    if (known) return known;

    const planning = new Planning(definition.name, adapter, given);
    const finish = definition.plan(planning);
    const { formula, fields, needsSite } = planning;
    const positions = formula.fields.map((field) => fields.indexOf(field));
    const plan = { formula, positions, needsSite, finish };
    if (key.every(mayBeKept)) plans.set(key, plan);
    return plan;
  }
}

function isOnDevice({ chunks: [{ values }] }: Column): boolean {
  return isSpan(values) && values.storage.jobQueue !== undefined;
}

const definitions = new WeakMap<object, Definition>();

/** The public function. Its declaration gives it its type. */
export function eager(definition: Definition, adapter = PLAIN): never {
  // Most programs call few of the functions, and should not wait for the others at every start.
  let made: EagerFunction | undefined;
  const call = (...args: unknown[]): Promise<unknown> =>
    (made ??= new EagerFunction(definition, adapter)).call(args);
  definitions.set(call, definition);
  return Object.defineProperty(call, 'name', { value: definition.name }) as never;
}

/** One of the main API's functions, for the columns of another adapter. */
export const adapted = (main: object, adapter: Adapter): never =>
  eager(definitions.get(main) as Definition, adapter);
