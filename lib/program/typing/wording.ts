// The messages of errors that several operations share.

import { typeError } from '../../core/arguments';
import { isDomainKind, KIND } from '../../core/failures';
import type { Blame, Invocation, Term } from '../terms';
import type { ValueType } from '../../core/value-types';

type Words = NonNullable<Blame['words']>;

export const nameOf = (type: ValueType): string =>
  type === 'literal' ? 'a literal' : String(type);

export function unsupported({ name }: Invocation, type: ValueType, takes: string): TypeError {
  return typeError(`${name}: ${nameOf(type)} is not supported (it takes ${takes})`);
}

export function typesDiffer({ name }: Invocation, a: Term, b: Term): TypeError {
  const types =
    a.label && b.label
      ? `${a.label} ${nameOf(a.type)}, ${b.label} ${nameOf(b.type)}`
      : `${nameOf(a.type)} and ${nameOf(b.type)}`;
  return typeError(`${name}: types differ (${types}); nothing is promoted, so cast one first`);
}

/** Words a failure of arithmetic whose result has `type`. `noun` names it, as `addition` does. */
export function arithmeticWords(type: ValueType, noun: string): Words {
  return (kind) => {
    const subject = `${String(type)} ${noun}`;
    if (isDomainKind(kind)) return { kind, expression: `Division by zero in ${subject}` };
    const word = kind === KIND.overflow ? 'Overflow' : 'Underflow';
    return { kind, expression: `${word} detected in ${subject}` };
  };
}

/** Words the failure of a step that fails only when its first operand is too far from zero. */
export function rangeWords(type: ValueType, noun: string): Words {
  return (_, operands) => {
    const kind = Number(operands[0]) < 0 ? KIND.underflow : KIND.overflow;
    return arithmeticWords(type, noun)(kind, operands);
  };
}

/** Words a failed cast as a domain error. `narrows` says that it cannot have lost a fraction. */
export function castWords(from: ValueType, to: ValueType, narrows = false): Words {
  return (kind, [operand]) => {
    const value = Number(operand);
    let cause = value < 0 ? 'Underflow' : 'Overflow';
    if (Number.isNaN(value)) cause = 'NaN';
    else if (!narrows && isDomainKind(kind) && Number.isFinite(value)) cause = 'Fraction lost';
    const expression = `${cause} in ${String(from)} to ${String(to)} conversion`;
    return { kind: KIND.domain, expression };
  };
}

export const domainWords =
  (expression: string): Words =>
  () => ({ kind: KIND.domain, expression });
