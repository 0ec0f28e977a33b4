// One call of an eager function that follows the rules of formulas, in any format.

import { expected, typeError } from '../../core/arguments';
import { decimal, MAX_PRECISION, type DecimalType } from '../../core/decimal-type';
import { failureAt, KIND, outOfRange, type PlacelessFailure } from '../../core/failures';
import type { Policy, RowName } from '../../core/operations';
import { readElement } from '../../core/scalars';
import { TotalState } from '../../program/format';
import { ON_DECIMALS, operate, type ResultOptions } from '../../program/rules/arithmetic';
import { compare, COMPARISONS, type Comparison } from '../../program/rules/comparisons';
import { exact, rescale, toScaling } from '../../program/rules/decimals';
import { orNull } from '../../program/rules/logic';
import { arithmeticWords } from '../../program/rules/wording';
import { Invocation, Node, type Term } from '../../program/terms';
import type { ColumnFacts } from '../../runtime/columns';
import {
  exactTotal,
  type Outcome,
  type Output,
  type Segment,
  type TotalColumn,
} from '../../runtime/execution';
import type { Job } from '../../runtime/job';
import { startJob, type CallOptions } from '../call';
import type { Format } from './format';
import { Formula, homeOf } from './formula';

export const isComparison = (name: string): name is Comparison =>
  COMPARISONS.includes(name as Comparison);

export function takesDecimals(name: string, policy: Policy): boolean {
  return (
    (policy === 'throwing' || policy === 'checked') && (ON_DECIMALS.has(name) || isComparison(name))
  );
}

export class EagerCall {
  readonly formula: Formula;
  readonly invocation: Invocation;
  readonly segments: Segment[] = [];
  rows = 0;
  job!: Job;
  /** Puts a failure in other words. */
  reword = (failure: PlacelessFailure): PlacelessFailure => failure;
  private readonly batch: Record<string, unknown> = {};

  constructor(
    readonly where: string,
    format: Format,
    private readonly options: CallOptions,
  ) {
    this.formula = new Formula(where, format);
    this.invocation = new Invocation(where);
  }

  column(name: string, value: unknown): Term {
    this.batch[name] = value;
    return this.formula.open(name, name, value);
  }

  /** A row of the table of operations. Under `checked`, a failure is null. */
  operate(
    name: RowName,
    policy: Policy,
    operands: Term[],
    { scale, rounding }: ResultOptions,
  ): Term {
    const { invocation } = this;
    if (isComparison(name)) return compare(invocation, name, operands[0], operands[1]);
    const result = operate(invocation, name, 'throwing', operands, { scale, rounding });
    return policy === 'checked' ? orNull(invocation, result) : result;
  }

  /** Once the program is whole. `out` has a say in where it runs. */
  begin(out?: ColumnFacts): void {
    this.rows = this.formula.read(this.batch, this.segments);
    this.job = startJob(this.where, [homeOf(this.segments), out], this.options);
  }

  /** Rejects for the first row that fails. */
  run(outputs: Output[]): Promise<Outcome> {
    const { job, formula, segments } = this;
    job.execute({ program: formula.lowering.program, segments, outputs }, (failure) => {
      const { kind, index, expression, operands, note } = formula.explain(failure);
      return failureAt(job.site, this.reword({ kind, index, expression, operands, note }));
    });
    return job.run();
  }

  async totals(...nodes: Node[]): Promise<TotalColumn[]> {
    const { lowering } = this.formula;
    const ids = nodes.map((node) => lowering.total(node, this.where));
    this.begin();
    // A total is judged after the user's call has left the stack.
    void this.job.site;
    const { totals } = await this.run([]);
    return ids.map((id) => totals[[...new Set(ids)].indexOf(id)]);
  }

  /** The element of a term that is one total, or null. */
  async total({ type, stored }: Term): Promise<number | bigint | null> {
    const [{ values, states }] = await this.totals(stored);
    const state = states?.[0] ?? TotalState.present;
    if (state === TotalState.null) return null;
    if (state === TotalState.present) return readElement(stored.type, new Uint8Array(values));
    const kind = state === TotalState.overflow ? KIND.overflow : KIND.underflow;
    throw failureAt(this.job.site, { ...arithmeticWords(type, this.where)(kind, []), index: -1 });
  }

  /** The sum of integers, or of their products, with no limit. */
  async exactSum(a: Node, b?: Node): Promise<bigint> {
    return exactTotal(
      (await this.totals(new Node(b ? 'exact_dot' : 'exact_sum', a.type, { a, b })))[0],
    );
  }

  /** `name` and `shown` are how an error gives the type and the total. */
  judge(total: bigint, min: bigint, max: bigint, name: string, shown: unknown = total): bigint {
    if (total >= min && total <= max) return total;
    const failure = outOfRange(total, `${name} ${this.where}`);
    throw failureAt(this.job.site, {
      ...failure,
      index: -1,
      note: `the total is ${String(shown)}`,
    });
  }

  /** The unscaled sum of decimals or of their products, and the type that it must fit. */
  async decimalSum(
    operands: Term[],
    { scale, rounding }: ResultOptions,
    limit?: DecimalType,
  ): Promise<[bigint, DecimalType]> {
    const { where, invocation } = this;
    const [x, y] = operands.map((operand) => exact(invocation, operand));
    const own = x.scale + (y?.scale ?? 0);
    const to =
      scale === undefined && rounding === undefined ? undefined : toScaling(where, scale, rounding);
    if (!to && own > MAX_PRECISION) {
      throw typeError(
        `${where}: the products would have a scale of ${own}, above ${MAX_PRECISION}; pass { scale, rounding }`,
      );
    }
    const widest = decimal(MAX_PRECISION, to?.scale ?? own);
    if (limit && limit.scale !== widest.scale) {
      throw expected(`${where}: type`, `a decimal of scale ${widest.scale}`, String(limit));
    }
    const asStored = !y || x.stored.type === y.stored.type;
    const sum = await (asStored
      ? this.exactSum(x.stored, y?.stored)
      : this.exactSum(x.node, y.node));
    return [to ? rescale(sum, own, to) : sum, limit ?? widest];
  }
}
