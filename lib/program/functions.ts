// Builds the terms of the functions of formulas that are not methods, such as `lit` and `when`.

import { expected, typeError } from '../core/arguments';
import type { Column } from '../columns/column';
import { toCondition, toTerm, type Build } from './expression';
import { toValueType } from './typing/casts';
import * as columns from './typing/columns';
import { isLiteral, literal, settle } from './typing/literals';
import * as logic from './typing/logic';
import * as totals from './typing/totals';
import { Node, term } from './terms';

export const lit: Build = (call, [value, type]) => {
  if (value !== null && !isLiteral(value)) {
    throw expected('lit: the value', 'a number, a bigint, a string, a boolean or a Date', value);
  }
  if (type !== undefined) return settle(call, literal(value), toValueType('lit: the type', type));
  if (value === null) throw typeError("lit: null needs a type, as in lit(null, 'i32')");
  return literal(value);
};

export const when: Build = (call, [condition, ...given]) => {
  const [then, otherwise] = [given[0], given[1]].map((x) =>
    x === null ? literal(null) : toTerm(call, x),
  );
  return logic.when(call, toCondition(call, condition), then, otherwise);
};

export const count: Build = (call) => totals.count(call);

export const rowIndex: Build = () => term('i64', new Node('row_index', 'i64'), false);

/** `toColumn` reads the array to look in. */
export const lookupIn =
  (toColumn: (what: string, array: unknown) => Column): Build =>
  (call, [array, index]) =>
    columns.lookup(call, toColumn('lookup: the array', array), toTerm(call, index));
