// What a formula is made of while it is being built: nodes, which become instructions one for one,
// and terms, which give a node the type that the user sees.

import { rangeError } from '../core/arguments';
import type { CallSite } from '../core/call-site';
import { ELEMENT_TYPES, FACTS, type ElementType } from '../core/element-types';
import type { Policy, Rounding } from '../core/operations';
import { MOST_INSTRUCTIONS, SEQUENTIAL_OPS, TOTAL_OPS, type Op } from './format';
import { elementTypeOf, type ValueType } from '../core/value-types';

/** One use of a method or function. */
export class Invocation {
  /** Where the user wrote it. Finding that out is slow, so it is done only if `mayFail`. */
  site: CallSite | undefined = undefined;
  mayFail = false;

  constructor(readonly name: string) {}

  blame(operands: Blame['operands'], words?: Blame['words'], symbol?: string): Blame {
    this.mayFail = true;
    return { call: this, operands, words, symbol, total: undefined };
  }

  /** For a total that may not fit `total`. */
  blameTotal(operand: Term, total: ValueType): Blame {
    const blame = this.blame([operand]);
    blame.total = total;
    return blame;
  }
}

/** A value as an error shows it. */
export type Shown = number | bigint | string;

export interface Wording {
  kind: number;
  expression: string;
}

/** How to tell the user that a node failed. */
export interface Blame {
  call: Invocation;
  /** What the node's `a`, `b` and `c` stand for. One that is left out is not shown. */
  operands: (Term | undefined)[];
  /** Without it, the engine's own kind and words are used. */
  words: ((kind: number, operands: Shown[]) => Wording) | undefined;
  symbol: string | undefined;
  /** For a total, the type that it must fit. */
  total: ValueType | undefined;
  /** What the leaves of an `ensure`'s `c` stand for. They are shown, by `label`, in place of the operands. */
  listed?: Term[];
  /** More to say after the operands. */
  remark?: (operands: Shown[], expression: string) => string;
}

/** A column has values and their validity for each row, and may have a table that its values index. */
export type Part = 'values' | 'validity' | 'table' | 'tableValidity';

/** One array that a program reads. The driver knows how to get each part from each kind of owner. */
export interface Input {
  owner: object;
  part: Part;
}

export const hasRows = ({ part }: Input): boolean => part === 'values' || part === 'validity';

/** The owner of the list of an `is_in`. */
export class ValueList {
  constructor(
    readonly type: ElementType,
    readonly values: (number | bigint | string)[],
  ) {}

  get texts(): string[] {
    return this.values.filter((value) => typeof value === 'string');
  }
}

export type NodeFields = Partial<
  Omit<Node, 'op' | 'type' | 'depth' | 'canBeNull' | 'traits' | 'notedBy' | 'id'>
>;

/** What is asked of the rows that share some `keys`. It has a `total` of them, or else `rankedBy`. */
export interface Window {
  readonly keys: readonly Node[];
  /** What each row must pass before it counts. */
  readonly checks?: readonly Node[];
  /** It must see just the rows that the windows inside it saw. So nothing that can fail may come between. */
  readonly followsAtOnce?: boolean;
  readonly total?: Node;
  /** A row gets the number of rows in which this is greater, or is the same and that are earlier. */
  readonly rankedBy?: Node;
  /** The operands of the windows that must be of the same rows as this one, and so wait for the same loop. */
  readonly beside?: readonly (Node | undefined)[];
}

/** What a node has if it, or any node beneath it, can fail, is a running value, or is a window. */
export const Trait = { fails: 1, runs: 2, waits: 4 } as const;

const traitsOf = ({ op, blame, window, a, b, c }: Node): number =>
  (blame ? Trait.fails : 0) |
  (SEQUENTIAL_OPS.has(op) ? Trait.runs : 0) |
  (window ? Trait.waits : 0) |
  (a?.traits ?? 0) |
  (b?.traits ?? 0) |
  (c?.traits ?? 0);

function canBeNull({ op, policy, validity, window, a, b, c }: Node): boolean {
  // A row is one of those in its own window.
  if (window) return Boolean(window.total?.canBeNull && window.total.a?.canBeNull);
  switch (op) {
    case 'find':
    case 'search':
    case 'null':
    case 'or_null':
    case 'previous':
      return true;
    case 'is_null':
    case 'pair':
    case 'count':
      return false;
    case 'choose':
      return Boolean(b?.canBeNull || c?.canBeNull);
    case 'coalesce':
      return Boolean(a?.canBeNull && b?.canBeNull);
    case 'ensure':
    case 'cumsum':
      return Boolean(a?.canBeNull);
    default:
      if (TOTAL_OPS.has(op) || validity || policy === 'checked') return true;
      return Boolean(a?.canBeNull || b?.canBeNull || c?.canBeNull);
  }
}

export function tooLarge(): RangeError {
  return rangeError(
    `a formula may have at most ${MOST_INSTRUCTIONS} instructions, and this has more`,
  );
}

/** An instruction whose operands are other nodes. native/engine/format.hpp explains the fields. */
export class Node {
  readonly a: Node | undefined;
  readonly b: Node | undefined;
  readonly c: Node | undefined;
  readonly rule: string | undefined;
  readonly policy: Policy | undefined;
  readonly rounding: Rounding | undefined;
  readonly shift: number | undefined;
  readonly digits: number | undefined;
  readonly column: Input | undefined;
  readonly validity: Input | undefined;
  /** The constants that bound an `apply`. */
  readonly bounds: readonly [low: Node, high: Node] | undefined;
  /** Under `overflowing`, the output that gets a bit for each row. */
  readonly flags: number | undefined;
  /** A constant's element, or the text of a string. In a literal, whatever the user wrote. */
  readonly value: unknown;
  /** It is part of a literal, and has no type yet. */
  readonly open: boolean;
  /** Set on a `load` that stands for a window, until the planner has its values. */
  readonly window: Window | undefined;
  /** It is a `count` that takes each different value once. */
  readonly distinct: boolean;
  /** Set if it can fail. */
  readonly blame: Blame | undefined;
  readonly depth: number;
  readonly traits: number;
  /**
   * False only if the node is never null. Unlike `Term.nullable`, it allows for a total of no rows
   * and for nulls that first appear in a later batch of a stream.
   */
  readonly canBeNull: boolean;
  /** For NodeIds. */
  notedBy = 0;
  id = 0;

  constructor(
    readonly op: keyof typeof Op,
    readonly type: ElementType,
    fields: NodeFields = {},
  ) {
    this.a = fields.a;
    this.b = fields.b;
    this.c = fields.c;
    this.rule = fields.rule;
    this.policy = fields.policy;
    this.rounding = fields.rounding;
    this.shift = fields.shift;
    this.digits = fields.digits;
    this.column = fields.column;
    this.validity = fields.validity;
    this.bounds = fields.bounds;
    this.flags = fields.flags;
    this.value = fields.value;
    this.open = fields.open ?? false;
    this.window = fields.window;
    this.distinct = fields.distinct ?? false;
    this.blame = fields.blame;
    this.traits = traitsOf(this);
    this.canBeNull = canBeNull(this);
    this.depth = 1 + Math.max(this.a?.depth ?? 0, this.b?.depth ?? 0, this.c?.depth ?? 0);
    if (this.depth > MOST_INSTRUCTIONS) throw tooLarge();
  }
}

let nodeIdsMade = 0;

/** A map from nodes to numbers. The first map to see a node keeps the number on it, which is quicker. */
export class NodeIds {
  private readonly own = ++nodeIdsMade;
  private others: Map<Node, number> | undefined;

  get(node: Node): number | undefined {
    return node.notedBy === this.own ? node.id : this.others?.get(node);
  }

  set(node: Node, id: number): void {
    if (node.notedBy === 0) {
      node.notedBy = this.own;
      node.id = id;
    } else {
      (this.others ??= new Map()).set(node, id);
    }
  }
}

export interface Term {
  type: ValueType;
  node: Node;
  /** Whether it can be null, leaving aside a total of no rows. */
  nullable: boolean;
  /**
   * The magnitude of an exact value is below ten to this power. It follows from how values are
   * stored, never from a declared precision, and tells which decimal operations cannot fail.
   */
  bound: number;
  /**
   * A column in a form that is cheaper than `node` where it will do: a decimal at its stored width,
   * or strings that are told apart only from literals.
   */
  stored: Node;
  /** What errors call an operand of an eager function, such as `left`. */
  label?: string;
  /** It is the column of a BoolArray: a u8, which becomes a condition beside one and as a result. */
  isMask?: boolean;
}

const BOUNDS = new Map(
  ELEMENT_TYPES.map((type) => [type, Math.log10(Number(FACTS[type].max) + 2)]),
);

export function term(
  type: ValueType,
  node: Node,
  nullable: boolean,
  bound?: number,
  stored = node,
): Term {
  // The margin covers the rounding of logarithms.
  bound ??= (BOUNDS.get(stored.type) as number) + 1e-9;
  return { type, node, nullable, bound, stored };
}

/** Marks `result`, which only passes on values of `sources`, as a mask if they are all masks or null. */
export function withMaskOf(sources: Term[], result: Term): Term {
  const fits = (x: Term): boolean => x.isMask === true || x.node.op === 'null';
  return sources.some((x) => x.isMask) && sources.every(fits)
    ? { ...result, isMask: true }
    : result;
}

export const constant = (type: ElementType, value: number | bigint | string): Node =>
  new Node('constant', type, { value });

export const nullOf = (type: ValueType): Term =>
  term(type, new Node('null', elementTypeOf(type)), true, 0);

export const UNKNOWN = nullOf('unknown');

/** A rule that cannot fail and gives a condition. */
export const test = (rule: string, a: Node, b: Node): Node =>
  new Node('apply', 'u8', { rule, a, b });

const CONVERSIONS = new Map(ELEMENT_TYPES.map((type) => [type, `convert_to_${type}`]));

export const converted = (a: Node, to: ElementType, blame?: Blame): Node =>
  a.type === to ? a : new Node('apply', to, { rule: CONVERSIONS.get(to), a, blame });

/** `value`, once `first` has had its chance to fail. */
export const after = (first: Node, value: Node): Node =>
  new Node('choose', value.type, {
    a: isAbsent(first),
    b: value,
    c: value,
  });

/** A row's place among those that its program reads. `rowIndex()` is its place in the input instead. */
export const POSITION = new Node('row_index', 'i64');

/** Several values as one operand. */
export const listOf = (nodes: readonly Node[]): Node =>
  nodes.reduce((a, b) => new Node('pair', 'u8', { a, b }));

export const isAbsent = (a: Node): Node => new Node('is_null', 'u8', { a });

export const isPresent = (a: Node): Node => test('eq', isAbsent(a), constant('u8', 0n));

/** Whether it is one of the nodes from which a value gets to differ from row to row. */
export const hasValueForEachRow = ({ op, column, window }: Node): boolean =>
  op === 'row_index' ||
  op === 'find' ||
  op === 'search' ||
  SEQUENTIAL_OPS.has(op) ||
  window !== undefined ||
  (column !== undefined && hasRows(column));
