// The `bounds` of the eager functions on integers and floats. They are part of the operation's own
// instruction, so that a device still runs it as one kernel.

import { typeError } from '../../core/arguments';
import { toBounds } from '../../core/scalars';
import { isElement } from '../../core/value-types';
import { constant, Node, term, type Blame, type Invocation, type Shown, type Term } from '../terms';

/** An instruction that copies `x`. */
export const identity = (x: Term): Term =>
  term(x.type, new Node('apply', x.node.type, { rule: 'identity', a: x.node }), x.nullable);

/**
 * `result`, which is one `apply` of `operands`, held within `given` together with the operands of its
 * type. `names` are what the error calls the operands.
 */
export function bounded(
  call: Invocation,
  result: Term,
  operands: Term[],
  names: readonly string[],
  given: unknown,
): Term {
  const { type, node } = result;
  if (!isElement(type) || operands.some((x) => !isElement(x.type) && x.type !== 'literal'))
    throw typeError(`${call.name}: bounds are for integers and floats; use checkBounds for others`);
  const [min, max] = toBounds(`${call.name}: bounds`, type, given);
  const blame: Blame = node.blame ?? call.blame(operands);

  const culprit = (values: Shown[], expression: string): string | undefined => {
    // The one value of a copy needs no name.
    if (node.rule === 'identity') return undefined;
    const isOutside = (x: Shown, i: number): boolean =>
      blame.operands[i]?.type === type && !((x as number) >= min && (x as number) <= max);
    const at = values.findIndex(isOutside);
    if (at >= 0) return names[at];
    return expression.endsWith('out of range') ? 'the result' : undefined;
  };
  const remark: Blame['remark'] = (values, expression) => {
    const name = culprit(values, expression);
    return `, with bounds ${min} to ${max}${name ? `: ${name} is outside them` : ''}`;
  };
  const bounds = [constant(type, min), constant(type, max)] as const;
  const limited = new Node('apply', type, { ...node, bounds, blame: { ...blame, remark } });
  return term(type, limited, result.nullable, result.bound);
}
