// The terms that read columns: row by row, or at an index.

import { typeInFormulas, type Column, type Encoding, type Shape } from '../../columns/column';
import type { StringTable } from '../../columns/string-table';
import { INVALID_TEXT } from '../../columns/strings';
import { MAX_PRECISION } from '../../core/decimal-type';
import { KIND } from '../../core/failures';
import { isDecimal, isInteger } from '../../core/value-types';
import {
  constant,
  converted,
  Invocation,
  Node,
  term,
  test,
  UNKNOWN,
  type Blame,
  type Input,
  type Term,
} from '../terms';
import { alone } from './literals';
import { domainWords, unsupported } from './wording';

const digits = MAX_PRECISION;

/** Blames the column itself, for a row that no operation could use. */
const badRow = (kind: number, expression: string): Blame =>
  new Invocation('a column').blame([], () => ({ kind, expression }));

const tooManyDigits = (label: string): Blame =>
  badRow(
    KIND.overflow,
    `Overflow detected in ${label}: a Decimal256 value has more than ${digits} digits`,
  );

function validText(label: string, a: Node): Node {
  const b = test('ne', a, constant('u32', BigInt(INVALID_TEXT)));
  const blame = new Invocation('a column').blame([], domainWords(`Invalid UTF-8 in ${label}`));
  return new Node('ensure', 'u32', { a, b, blame });
}

/** The term of a column, from the node that reads an element of it. */
function termOver(label: string, shape: Shape, nullable: boolean, read: Node): Term {
  const { load, utf8, countsAsU8 } = shape.encoding;
  const type = typeInFormulas(shape);
  if (load === 'load_wide') {
    const node =
      read.op === load
        ? read
        : new Node('scale', 'i128', { a: read, digits, blame: tooManyDigits(label) });
    return term(type, node, nullable, digits);
  }
  if (isDecimal(type)) return term(type, converted(read, 'i128'), nullable, undefined, read);
  if (type === 'string') {
    // Two nodes for one instruction, so that the driver can tell which of them a program has used.
    const stored = utf8 ? validText(label, read) : read;
    return term(type, new Node(stored.op, 'u32', stored), nullable, undefined, stored);
  }
  return countsAsU8 ? { isMask: true, ...term(type, read, nullable) } : term(type, read, nullable);
}

function lookupNode(
  owner: object,
  { element }: Encoding,
  a: Node,
  hasNulls: boolean,
  blame: Blame,
): Node {
  const validity: Input | undefined = hasNulls ? { owner, part: 'tableValidity' } : undefined;
  return new Node('lookup', element, { a, column: { owner, part: 'table' }, validity, blame });
}

/** By the node of a field's strings: one more for the same instruction. */
const apartNodes = new WeakMap<Node, Node>();

/**
 * A key that is only compared with itself in other rows. If a column of strings has no other use, it gets
 * numbers of its own. Ids are such strings, and would otherwise be sorted and spelt along with all the others.
 */
export const keptApart = (key: Node): Node => apartNodes.get(key) ?? key;

/** A column as a formula knows it, apart from its rows. Each run binds it to a column of that shape. */
export class Field implements Shape {
  readonly type: Shape['type'];
  readonly encoding: Encoding;
  readonly term: Term;
  /** Set if every row has a place among these strings, which ascend. */
  sorted: StringTable | undefined;

  /** `label` is how errors name it. With `hasValidity`, the program reads one, if there is one. */
  constructor(
    readonly label: string,
    shape: Shape & { nullable: boolean },
    hasValidity: boolean,
  ) {
    this.type = shape.type;
    this.encoding = shape.encoding;
    this.term =
      shape.type === 'unknown'
        ? UNKNOWN
        : termOver(label, shape, shape.nullable, this.read(shape.nullable, hasValidity));
    const { node } = this.term;
    if (shape.type === 'string') apartNodes.set(node, new Node(node.op, 'u32', node));
  }

  private read(nullable: boolean, hasValidity: boolean): Node {
    const { label, encoding } = this;
    const { element, load, masked, index } = encoding;
    const column: Input = { owner: this, part: 'values' };
    const validity: Input | undefined = hasValidity ? { owner: this, part: 'validity' } : undefined;
    if (index) {
      const a = new Node(masked ? 'load_masked' : 'load', index, { column, validity });
      const expression = `Index out of range in the dictionary of ${label}`;
      const blame = new Invocation('a column').blame([term(index, a, nullable)], (kind) => ({
        kind,
        expression,
      }));
      return lookupNode(this, encoding, a, nullable, blame);
    }
    if (load === 'load_wide')
      return new Node(load, element, { column, validity, digits, blame: tooManyDigits(label) });
    return new Node(masked ? 'load_masked' : load, element, { column, validity });
  }
}

/** The owner of the inputs of a `lookup`. */
export class LookupTable {
  constructor(readonly source: { readonly column: Column }) {}
}

export function lookup(call: Invocation, column: Column, given: Term): Term {
  const index = alone(call, given);
  if (index.type === 'unknown') return UNKNOWN;
  if (!isInteger(index.type)) throw unsupported(call, index.type, 'an integer as the index');
  const expression = `Index out of range in a lookup of ${column.length} elements`;
  const blame = call.blame([index], (kind) => ({ kind, expression }));
  const read = lookupNode(
    new LookupTable({ column }),
    column.encoding,
    index.node,
    column.nullable,
    blame,
  );
  return termOver('the array', column, column.nullable || index.nullable, read);
}

/** If a term is a column whose dictionary ascends: that dictionary, and each row's place in it. */
export function sortedCodes({ node, stored }: Term): [Node, StringTable] | undefined {
  const owner = stored.column?.owner;
  const isSorted = owner instanceof Field && owner.sorted && owner.term.node === node;
  return isSorted ? [stored.a as Node, owner.sorted as StringTable] : undefined;
}
