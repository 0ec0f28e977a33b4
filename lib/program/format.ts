// Made from native/engine/format.hpp and native/engine/opcodes.hpp by `npm run generate`.
// Do not edit.

export const NONE = -1;
export const MOST_INSTRUCTIONS = 16384;
export const MOST_FAILURES = 262144;
export const MOST_DIGITS = 38;
export const EXACT_TOTAL_BYTES = 64;
export const MOST_KEYED_ROWS = 4294967294;
export const INDEX_HEADER_WORDS = 8;
export const INDEX_SLOTS_PER_KEY = 3;
export const INDEX_SPARE_SLOTS = 1024;

export const Op = {
  load: 0,
  load_masked: 1,
  load_bits: 2,
  load_wide: 3,
  constant: 4,
  null: 5,
  row_index: 6,
  lookup: 7,
  is_in: 8,
  find: 9,
  search: 10,
  apply: 11,
  decimal: 12,
  scale: 13,
  decimal_to_float: 14,
  float_to_decimal: 15,
  both: 16,
  either: 17,
  choose: 18,
  coalesce: 19,
  is_null: 20,
  or_null: 21,
  ensure: 22,
  pair: 23,
  cumsum: 24,
  previous: 25,
  filter: 26,
  check: 27,
  store: 28,
  store_bits: 29,
  key: 30,
  sum: 31,
  exact_sum: 32,
  mean: 33,
  dot: 34,
  exact_dot: 35,
  min: 36,
  max: 37,
  first: 38,
  last: 39,
  count: 40,
} as const;

export const TOTAL_OPS: ReadonlySet<string> = new Set([
  'sum',
  'exact_sum',
  'mean',
  'dot',
  'exact_dot',
  'min',
  'max',
  'first',
  'last',
  'count',
]);

export const SEQUENTIAL_OPS: ReadonlySet<string> = new Set(['cumsum', 'previous']);

export const TotalState = { present: 0, null: 1, overflow: 2, underflow: 3 } as const;

export const Access = { read: 1, written: 2, fresh: 4 } as const;

export interface Instruction {
  op: number;
  type: number;
  a: number;
  b: number;
  c: number;
  rule: number;
  policy: number;
  rounding: number;
  low: number;
  high: number;
  shift: number;
  digits: number;
  column: number;
  validity: number;
  word0: number;
  word1: number;
  word2: number;
  word3: number;
}

export const newInstruction = (): Instruction => ({
  op: 0,
  type: 0,
  a: NONE,
  b: NONE,
  c: NONE,
  rule: NONE,
  policy: 0,
  rounding: NONE,
  low: NONE,
  high: NONE,
  shift: 0,
  digits: NONE,
  column: NONE,
  validity: NONE,
  word0: 0,
  word1: 0,
  word2: 0,
  word3: 0,
});

export const INSTRUCTION_SIZE = 18;

export function writeInstruction(to: Float64Array, at: number, record: Instruction): number {
  to[at + 0] = record.op;
  to[at + 1] = record.type;
  to[at + 2] = record.a;
  to[at + 3] = record.b;
  to[at + 4] = record.c;
  to[at + 5] = record.rule;
  to[at + 6] = record.policy;
  to[at + 7] = record.rounding;
  to[at + 8] = record.low;
  to[at + 9] = record.high;
  to[at + 10] = record.shift;
  to[at + 11] = record.digits;
  to[at + 12] = record.column;
  to[at + 13] = record.validity;
  to[at + 14] = record.word0;
  to[at + 15] = record.word1;
  to[at + 16] = record.word2;
  to[at + 17] = record.word3;
  return at + 18;
}

export interface RegionRecord {
  bytes: number;
  access: number;
}

export const newRegionRecord = (): RegionRecord => ({ bytes: 0, access: 0 });

export const REGION_RECORD_SIZE = 2;

export function writeRegionRecord(to: Float64Array, at: number, record: RegionRecord): number {
  to[at + 0] = record.bytes;
  to[at + 1] = record.access;
  return at + 2;
}

export interface ExecutionRecord {
  instructions: number;
  inputs: number;
  outputs: number;
  segments: number;
  firstRow: number;
  skipFailures: number;
  carry: number;
  last: number;
  timed: number;
  compiles: number;
}

export const newExecutionRecord = (): ExecutionRecord => ({
  instructions: 0,
  inputs: 0,
  outputs: 0,
  segments: 0,
  firstRow: 0,
  skipFailures: 0,
  carry: NONE,
  last: 1,
  timed: 0,
  compiles: 1,
});

export const EXECUTION_RECORD_SIZE = 10;

export function writeExecutionRecord(
  to: Float64Array,
  at: number,
  record: ExecutionRecord,
): number {
  to[at + 0] = record.instructions;
  to[at + 1] = record.inputs;
  to[at + 2] = record.outputs;
  to[at + 3] = record.segments;
  to[at + 4] = record.firstRow;
  to[at + 5] = record.skipFailures;
  to[at + 6] = record.carry;
  to[at + 7] = record.last;
  to[at + 8] = record.timed;
  to[at + 9] = record.compiles;
  return at + 10;
}

export interface OutputRecord {
  region: number;
}

export const newOutputRecord = (): OutputRecord => ({ region: NONE });

export const OUTPUT_RECORD_SIZE = 1;

export function writeOutputRecord(to: Float64Array, at: number, record: OutputRecord): number {
  to[at + 0] = record.region;
  return at + 1;
}

export interface SegmentRecord {
  rows: number;
}

export const newSegmentRecord = (): SegmentRecord => ({ rows: 0 });

export const SEGMENT_RECORD_SIZE = 1;

export function writeSegmentRecord(to: Float64Array, at: number, record: SegmentRecord): number {
  to[at + 0] = record.rows;
  return at + 1;
}

export interface InputRecord {
  region: number;
  start: number;
  length: number;
}

export const newInputRecord = (): InputRecord => ({ region: NONE, start: 0, length: 0 });

export const INPUT_RECORD_SIZE = 3;

export function writeInputRecord(to: Float64Array, at: number, record: InputRecord): number {
  to[at + 0] = record.region;
  to[at + 1] = record.start;
  to[at + 2] = record.length;
  return at + 3;
}

export interface SortRecord {
  rows: number;
  keys: number;
  order: number;
  ranks: number;
  timed: number;
}

export const newSortRecord = (): SortRecord => ({
  rows: 0,
  keys: 0,
  order: NONE,
  ranks: NONE,
  timed: 0,
});

export const SORT_RECORD_SIZE = 5;

export function writeSortRecord(to: Float64Array, at: number, record: SortRecord): number {
  to[at + 0] = record.rows;
  to[at + 1] = record.keys;
  to[at + 2] = record.order;
  to[at + 3] = record.ranks;
  to[at + 4] = record.timed;
  return at + 5;
}

export interface IndexRecord {
  rows: number;
  keys: number;
  numbers: number;
  firsts: number;
  positions: number;
  positionsStart: number;
  firstRow: number;
  table: number;
  carry: number;
  timed: number;
}

export const newIndexRecord = (): IndexRecord => ({
  rows: 0,
  keys: 0,
  numbers: NONE,
  firsts: NONE,
  positions: NONE,
  positionsStart: 0,
  firstRow: 0,
  table: NONE,
  carry: NONE,
  timed: 0,
});

export const INDEX_RECORD_SIZE = 10;

export function writeIndexRecord(to: Float64Array, at: number, record: IndexRecord): number {
  to[at + 0] = record.rows;
  to[at + 1] = record.keys;
  to[at + 2] = record.numbers;
  to[at + 3] = record.firsts;
  to[at + 4] = record.positions;
  to[at + 5] = record.positionsStart;
  to[at + 6] = record.firstRow;
  to[at + 7] = record.table;
  to[at + 8] = record.carry;
  to[at + 9] = record.timed;
  return at + 10;
}

export interface KeyRecord {
  type: number;
  descending: number;
  region: number;
  start: number;
  validity: number;
  validityStart: number;
}

export const newKeyRecord = (): KeyRecord => ({
  type: 0,
  descending: 0,
  region: NONE,
  start: 0,
  validity: NONE,
  validityStart: 0,
});

export const KEY_RECORD_SIZE = 6;

export function writeKeyRecord(to: Float64Array, at: number, record: KeyRecord): number {
  to[at + 0] = record.type;
  to[at + 1] = record.descending;
  to[at + 2] = record.region;
  to[at + 3] = record.start;
  to[at + 4] = record.validity;
  to[at + 5] = record.validityStart;
  return at + 6;
}
