// Puts an instruction's failure in the terms of the formula that it came from.

import { formatDecimal } from '../text/decimal-text';
import { timeFormatter } from '../text/time-format';
import { FACTS, type ElementType } from '../core/element-types';
import { shown } from '../core/arguments';
import type { Blame, Node, Shown, Wording } from './terms';
import { elementTypeOf, isDecimal, isTime, type ValueType } from '../core/value-types';

/** Strings by their numbers. */
type Spelling = { at(number: number): string | undefined };

/** An element, at whatever width it was computed, as the user knows it. */
export function toScalar(
  type: ValueType,
  element: Shown,
  strings: Spelling,
  timesAsText: boolean,
): Shown {
  if (typeof element === 'string') return element;
  if (type === 'string') return strings.at(Number(element)) as string;
  if (isDecimal(type)) return formatDecimal(BigInt(element), type.scale);
  if (isTime(type) && timesAsText) return timeFormatter(type)(BigInt(element));
  const { float, bytes } = FACTS[elementTypeOf(type)];
  return float || bytes <= 4 ? Number(element) : BigInt(element);
}

export interface Explanation extends Wording {
  operands: Shown[];
  note: string;
}

/** Shows the values that a failed `ensure` has listed, each after its label. */
export function explainListed(
  { words, listed = [] }: Blame,
  elements: (Shown | null)[],
  strings: Spelling,
  timesAsText: boolean,
): Explanation {
  const values = listed.map(({ type }, i) => {
    const element = elements[i];
    return element === null ? null : toScalar(type, element, strings, timesAsText);
  });
  const note = listed.map(({ label, type }, i) => {
    const [value, element] = [values[i], elements[i] as Shown];
    if (value === null || type === 'string') return `${label} is ${shown(value)}`;
    return `${label} is ${toScalar(type, element, strings, true)}`;
  });
  const operands = values.filter((value) => value !== null);
  return { ...(words?.(0, operands) as Wording), operands, note: note.join(', ') };
}

/** `read` gives the failed instruction's operands, from their types. */
export function explain(
  node: Node,
  wording: Wording,
  read: (types: ElementType[]) => (number | bigint)[],
  strings: Spelling,
  timesAsText: boolean,
): Explanation {
  const { operands: terms = [], words, symbol, remark } = node.blame ?? {};
  const sources = node.op === 'cumsum' ? [node, node] : [node.a, node.b, node.c];
  const elements = read(terms.map((_, i) => (sources[i] ?? node).type));
  const operands: Shown[] = [];
  /** The words look at the sign of a time, so they are given its count. */
  const counted: Shown[] = [];
  terms.forEach((term, i) => {
    if (!term) return;
    // A constant may have been rescaled on its way into the instruction.
    const element = term.node.op === 'constant' ? (term.node.value as Shown) : elements[i];
    operands.push(toScalar(term.type, element, strings, timesAsText));
    counted.push(toScalar(term.type, element, strings, false));
  });
  const { kind, expression } = words?.(wording.kind, counted) ?? wording;
  const listed = operands
    .map((x) => (Object.is(x, -0) ? '-0' : x))
    .join(symbol ? ` ${symbol} ` : ', ');
  return { kind, expression, operands, note: listed + (remark?.(operands, expression) ?? '') };
}
