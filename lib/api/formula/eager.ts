// One call of an eager function that follows the rules of formulas, in any format.

import { typeError } from '../../core/arguments';
import { MAX_PRECISION } from '../../core/decimal-type';
import { failureAt, KIND, outOfRange } from '../../core/failures';
import type { Policy, RowName } from '../../core/operations';
import { readElement } from '../../core/scalars';
import { TotalState } from '../../program/format';
import { ON_DECIMALS, operate, type ResultOptions } from '../../program/typing/arithmetic';
import { compare, COMPARISONS, type Comparison } from '../../program/typing/comparisons';
import { exact, rescale, toScaling } from '../../program/typing/decimals';
import { orNull } from '../../program/typing/logic';
import { arithmeticWords } from '../../program/typing/wording';
import { Invocation, Node, type Term } from '../../program/terms';
import type { ColumnFacts } from '../../runtime/columns';
import {
  exactTotal,
  type Outcome,
  type Output,
  type RowFailure,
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
  private readonly batch: Record<string, unknown> = {};

  constructor(
    readonly where: string,
    format: Format,
    protected readonly options: CallOptions,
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

  /** Rejects for the first row that fails, in the formula's words unless `explain` has its own. */
  execute(outputs: Output[], explain?: (failure: RowFailure) => Error): Promise<Outcome> {
    const { job, formula, segments } = this;
    const inFormula = (failure: RowFailure): Error => {
      const { kind, index, expression, operands, note } = formula.explain(failure);
      return failureAt(job.site, { kind, index, expression, operands, note });
    };
    job.execute({ program: formula.lowering.program, segments, outputs }, (failure) =>
      explain && !formula.lowering.nodes[failure.instruction]
        ? explain(failure)
        : inFormula(failure),
    );
    return job.run();
  }

  private async fold(node: Node): Promise<TotalColumn> {
    this.formula.lowering.total(node, this.where);
    this.begin();
    // A total is judged after the user's call has left the stack.
    void this.job.site;
    return (await this.execute([])).totals[0];
  }

  /** The element of a term that is one total, or null. */
  async total({ type, stored }: Term): Promise<number | bigint | null> {
    const { values, states } = await this.fold(stored);
    const state = states?.[0] ?? TotalState.present;
    if (state === TotalState.null) return null;
    if (state === TotalState.present) return readElement(stored.type, new Uint8Array(values));
    const kind = state === TotalState.overflow ? KIND.overflow : KIND.underflow;
    throw failureAt(this.job.site, { ...arithmeticWords(type, this.where)(kind, []), index: -1 });
  }

  /** The sum of integers, or of their products, with no limit. */
  async exactSum(a: Node, b?: Node): Promise<bigint> {
    return exactTotal(await this.fold(new Node(b ? 'exact_dot' : 'exact_sum', a.type, { a, b })));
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

  /** The scale of a sum of decimals or of their products, and a function that gives it unscaled. */
  decimalSum(
    operands: Term[],
    options: ResultOptions,
  ): { scale: number; start: () => Promise<bigint> } {
    const { where, invocation } = this;
    const [x, y] = operands.map((operand) => exact(invocation, operand));
    const own = x.scale + (y?.scale ?? 0);
    const { scale, rounding } = options;
    const to =
      scale === undefined && rounding === undefined ? undefined : toScaling(where, scale, rounding);
    if (!to && own > MAX_PRECISION) {
      throw typeError(
        `${where}: the products would have a scale of ${own}, above ${MAX_PRECISION}; pass { scale, rounding }`,
      );
    }
    const start = async (): Promise<bigint> => {
      const asStored = !y || x.stored.type === y.stored.type;
      const sum = await (asStored
        ? this.exactSum(x.stored, y?.stored)
        : this.exactSum(x.node, y.node));
      return to ? rescale(sum, own, to) : sum;
    };
    return { scale: to?.scale ?? own, start };
  }
}
