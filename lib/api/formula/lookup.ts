// `lookup`, and the other arrays that a formula holds whole.

import type { ElementType } from '../../core/element-types';
import { newHostArray } from '../../columns/host-arrays';
import { toTerm, type Build } from '../../program/expression';
import { alone } from '../../program/typing/literals';
import { unsupported } from '../../program/typing/wording';
import type { Dictionary } from '../../columns/dictionary';
import { Node, UNKNOWN, type Invocation, type Term, type ValueList } from '../../program/terms';
import { isInteger } from '../../core/value-types';
import type { Input } from '../../runtime/execution';
import { toPlainColumn, validityInput, valuesInput, type PlainColumn } from './columns';
import { columnTerm, Fixed, PART, placeOf, slotOf, whole } from './format';

class LookupTable extends Fixed {
  constructor(private readonly column: PlainColumn) {
    super();
  }

  inputs(strings: Dictionary): (Input | undefined)[] {
    const values = valuesInput(this.column, strings, true);
    return [values, validityInput(this.column, 'load'), values];
  }
}

/** `column` makes the term, from a function that gives the node which looks in a table. */
export function lookUp(
  call: Invocation,
  given: unknown,
  length: number,
  column: (look: (stored: ElementType, owner: Fixed, hasNulls: boolean) => Node) => Term,
): Term {
  const index = alone(call, toTerm(call, given));
  if (index.type === 'unknown') return UNKNOWN;
  if (!isInteger(index.type)) throw unsupported(call, index.type, 'an integer as the index');
  const expression = `Index out of range in a lookup of ${length} elements`;
  const blame = call.blame([index], (kind) => ({ kind, expression }));
  const found = column((stored, owner, hasNulls) => {
    const validity = hasNulls ? slotOf(owner, PART.validity, false) : undefined;
    return new Node('lookup', stored, {
      a: index.node,
      column: slotOf(owner, PART.values, false),
      validity,
      blame,
    });
  });
  return { ...found, nullable: found.nullable || index.nullable };
}

export function lookUpPlain(call: Invocation, array: unknown, index: unknown): Term {
  const column = toPlainColumn('lookup: the array', array);
  const { type, values, nullable, validity } = column;
  return lookUp(call, index, values.length, (look) => {
    const node = look(
      Array.isArray(values) ? 'u32' : values.type,
      new LookupTable(column),
      validity !== undefined,
    );
    return columnTerm(type, nullable, () => node);
  });
}

export const lookup: Build = (call, [array, index]) => lookUpPlain(call, array, index);

/** The table of an `is_in`, which must ascend, or one that keeps its order. */
export function listInput({ type, values, keepsOrder }: ValueList, strings: Dictionary): Input {
  let elements = values.map((value) => (typeof value === 'string' ? strings.add(value) : value));
  if (!keepsOrder) {
    // A Set could take quadratic time to drop the repeats, as V8 hashes a bigint by its low word.
    elements.sort((a, b) => (a < b ? -1 : a > b ? 1 : 0));
    elements = elements.filter((value, i, all) => value !== all[i - 1]);
  }
  const array = newHostArray('isIn', type, elements.length);
  array.set((array.BYTES_PER_ELEMENT <= 4 ? elements.map(Number) : elements) as never);
  return whole(placeOf(array));
}
