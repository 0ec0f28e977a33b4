// Turns nodes into a program, in the order in which a plain loop would evaluate them.

import { MOST_INSTRUCTIONS, SEQUENTIAL_OPS, type Op } from './format';
import { Program, type Fields, type ValueId } from './program';
import { NodeIds, tooLarge, type Input, type Node } from './terms';

/** The operations whose `b` and `c` do not count in every row. */
const LAZY = new Set(['both', 'either', 'choose', 'coalesce', 'ensure']);

/** Is asked about each node before it is lowered. It may throw, or give a node to use instead. */
export type Substitute = (node: Node) => Node | undefined;

export class Lowering {
  readonly program = new Program();
  /** By `program.newInput()`. */
  readonly inputs: Input[] = [];
  /** By instruction: the node that it came from. */
  readonly nodes: (Node | undefined)[] = [];
  /** By instruction: the result that a sink belongs to. */
  readonly names: (string | undefined)[] = [];

  /** Whether the program has a filter. */
  filters = false;

  private readonly ids = new NodeIds();
  /** The instructions that can be shared, by their last operand, or under 0 if they have none. */
  private readonly users: ValueId[][] = [];
  /** By type and value, as text, because V8 hashes a bigint by its lowest 64 bits alone. */
  private readonly constants = new Map<string, ValueId>();
  /** The one instruction that reads each input. */
  private readonly readers = new Map<Input, ValueId>();

  constructor(
    private readonly strings: { numbersOf(literals: string[]): Uint32Array },
    private readonly substitute: Substitute,
  ) {}

  input(input: Input): number {
    this.inputs.push(input);
    return this.program.newInput();
  }

  has(node: Node): boolean {
    return this.ids.get(node) !== undefined;
  }

  /** Lowers a node and all that it needs. A formula may be too deep for recursion. */
  value(root: Node): ValueId {
    const { ids } = this;
    const [stack, certain] = [[root], [true]];
    while (stack.length > 0) {
      const node = stack[stack.length - 1];
      const always = certain[stack.length - 1];
      if (this.missing(node)) {
        const other = this.substitute(node);
        const next = other
          ? this.missing(other)
          : (this.missing(node.a) ?? this.missing(node.b) ?? this.missing(node.c));
        if (next) {
          const lazy = node.op === 'or_null' || (next !== node.a && LAZY.has(node.op));
          stack.push(next);
          certain.push(always && !lazy);
          continue;
        }
        ids.set(node, other ? (ids.get(other) as ValueId) : this.emit(node, always));
      }
      stack.pop();
      certain.pop();
    }
    return ids.get(root) as ValueId;
  }

  sink(op: keyof typeof Op, node: Node, name?: string, { column, validity }: Fields = {}): ValueId {
    const fields = { a: this.value(node), column, validity };
    const id = this.checked(this.program.emit(op, node.type, fields));
    this.names[id] = name;
    this.filters ||= op === 'filter';
    return id;
  }

  /** A total that is like an earlier one is given that one's instruction. */
  total(node: Node, name: string): ValueId {
    for (const operand of [node.a, node.b]) if (operand) this.value(operand);
    const id = this.emit(node, true);
    this.names[id] ??= name;
    return id;
  }

  private missing(node: Node | undefined): Node | undefined {
    return node && this.ids.get(node) === undefined ? node : undefined;
  }

  private checked(id: ValueId): ValueId {
    if (id >= MOST_INSTRUCTIONS) throw tooLarge();
    return id;
  }

  private idOf(node: Node | undefined): ValueId | undefined {
    return node && this.ids.get(node);
  }

  private constant({ type, value }: Node): ValueId {
    const element =
      typeof value === 'string'
        ? BigInt(this.strings.numbersOf([value])[0])
        : (value as number | bigint);
    const key = `${type} ${Object.is(element, -0) ? '-0' : element}`;
    if (!this.constants.has(key))
      this.constants.set(key, this.checked(this.program.constant(type, element)));
    return this.constants.get(key) as ValueId;
  }

  private isLike(x: Node, y: Node): boolean {
    return (
      x.op === y.op &&
      x.rule === y.rule &&
      x.type === y.type &&
      x.policy === y.policy &&
      x.rounding === y.rounding &&
      x.shift === y.shift &&
      x.digits === y.digits &&
      x.bounds === y.bounds &&
      this.idOf(x.a) === this.idOf(y.a) &&
      this.idOf(x.b) === this.idOf(y.b) &&
      this.idOf(x.c) === this.idOf(y.c)
    );
  }

  /**
   * An instruction that can fail is blamed on the first node that it came from. So later nodes may
   * share it only if that one is `always` evaluated, and would have failed before them.
   */
  private emit(node: Node, always: boolean): ValueId {
    if (node.op === 'constant') return this.constant(node);
    const [a, b, c] = [this.idOf(node.a), this.idOf(node.b), this.idOf(node.c)];
    const last = Math.max(a ?? 0, b ?? 0, c ?? 0);
    const peers = node.column ? undefined : (this.users[last] ??= []);
    const known = node.column
      ? this.readers.get(node.column)
      : peers?.find((id) => this.isLike(this.nodes[id] as Node, node));
    if (known !== undefined) return known;

    const { rule, policy, rounding, shift, digits } = node;
    const column = node.column ? this.input(node.column) : node.flags;
    const validity = node.validity && this.input(node.validity);
    const [low, high] = node.bounds?.map((limit) => this.constant(limit)) ?? [];
    const fields = { a, b, c, rule, policy, rounding, low, high, shift, digits, column, validity };
    const id = this.checked(this.program.emit(node.op, node.type, fields));
    if (node.column) this.readers.set(node.column, id);
    this.nodes[id] = node;
    // Two running values that look alike see different rows if a filter lies between them.
    if ((always || !node.blame) && !SEQUENTIAL_OPS.has(node.op)) peers?.push(id);
    return id;
  }
}
