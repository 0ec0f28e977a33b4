// Reads Arrow's columns where they lie.

import type { Data, DataType } from 'apache-arrow';
import { columnTerm, PART, refusing, slotOf, type Reader } from '../api/formula/format';
import { expected, typeError } from '../core/arguments';
import { MAX_PRECISION } from '../core/decimal-type';
import type { Dictionary } from '../columns/dictionary';
import { Invocation, Node, term, type Term } from '../program/terms';
import type { Segment } from '../runtime/execution';
import { hasNulls, layoutOf, piecesOf, type Layout } from './chunks';
import { isDataType, isDictionary, nameOf, valueTypeOf } from './data-types';
import { Numbering } from './strings';
import { Tables, tableTerm, tooManyDigits } from './tables';

/** A Vector, or a column of a table. */
export interface Chunked {
  type: DataType;
  data: readonly Data[];
  /** It stands for this Decimal128, which is to be read as plain i128 values, whatever its scale. */
  unscaled?: Chunked;
}

export function isChunked(value: unknown): value is Chunked {
  const { type, data } = (value ?? {}) as Partial<Chunked>;
  return isDataType(type) && Array.isArray(data);
}

export function toChunked(what: string, value: unknown): Chunked {
  if (isChunked(value)) return value;
  throw expected(what, 'an Arrow vector', value);
}

/** A dictionary's parts come first, as any column's do, and then these. */
const INDEX = { values: 3, validity: 4 };

class VectorReader implements Reader {
  readonly term: Term;
  private type: DataType;
  private readonly layout: Layout;
  private readonly indices: Layout | undefined;
  private numbering: Numbering | undefined;
  private tables: Tables | undefined;

  constructor(what: string, first: unknown, streamed: boolean) {
    const { type, data, unscaled } = toChunked(what, first);
    const valueType = unscaled ? 'i128' : valueTypeOf(what, type);
    const nullable = streamed || data.some(hasNulls);
    this.type = type;
    this.layout = layoutOf(isDictionary(type) ? type.dictionary : type, valueType);
    this.indices = isDictionary(type)
      ? layoutOf(type.indices, valueTypeOf(what, type.indices))
      : undefined;
    const label = what.slice(what.indexOf(': ') + 2);
    this.term = this.indices
      ? this.lookedUp(label, this.indices, nullable)
      : this.loaded(label, nullable);
  }

  read(what: string, column: unknown, wanted: boolean[], strings: Dictionary): Segment[] {
    const { type, data } = toChunked(what, column);
    if (type !== this.type && nameOf(type) !== nameOf(this.type)) {
      throw typeError(`${what} is ${nameOf(type)}, and in the first batch ${nameOf(this.type)}`);
    }
    this.type = type;
    const { layout, indices } = this;
    if (layout.type === 'string') this.numbering ??= new Numbering(strings, wanted[PART.values]);
    if (!indices) {
      return piecesOf(what, data, layout, this.numbering).map(({ values, validity }) => ({
        rows: values.length,
        inputs: [values, validity, values],
      }));
    }
    const tables = (this.tables ??= new Tables(layout, this.numbering));
    return piecesOf(what, data, indices).map(({ values, validity, dictionary }) => {
      const table = tables.of(what, (dictionary as Chunked | undefined)?.data ?? []);
      return { rows: values.length, inputs: [...table, values, validity] };
    });
  }

  private loaded(label: string, nullable: boolean): Term {
    const { type, op, element } = this.layout;
    const validity = nullable ? slotOf(this, PART.validity) : undefined;
    if (op !== 'load_wide') {
      return columnTerm(
        type,
        nullable,
        (part) => new Node(op, element, { column: slotOf(this, part), validity }),
      );
    }
    const digits = MAX_PRECISION;
    const blame = tooManyDigits(label);
    const node = new Node(op, element, {
      column: slotOf(this, PART.values),
      validity,
      digits,
      blame,
    });
    return term(type, node, nullable, digits);
  }

  private lookedUp(label: string, { element }: Layout, nullable: boolean): Term {
    const validity = nullable ? slotOf(this, INDEX.validity) : undefined;
    const a = new Node('load', element, { column: slotOf(this, INDEX.values), validity });
    const expression = `Index out of range in the dictionary of ${label}`;
    const blame = new Invocation('dictionary').blame([term(element, a, nullable)], (kind) => ({
      kind,
      expression,
    }));
    const nulls = slotOf(this, PART.validity, false);
    return tableTerm(label, this.layout, true, (part) => {
      return new Node('lookup', this.layout.element, {
        a,
        column: slotOf(this, part, false),
        validity: nulls,
        blame,
      });
    });
  }
}

export function readerOf(what: string, first: unknown, streamed: boolean): Reader {
  try {
    return new VectorReader(what, first, streamed);
  } catch (error) {
    return refusing(error);
  }
}
