// Values that a row can have only once all the rows have been seen, such as the total of its group.

import { typeError } from '../core/arguments';
import { SEQUENTIAL_OPS, TOTAL_OPS } from './format';
import {
  hasValueForEachRow,
  Node,
  Trait,
  type Input,
  type Invocation,
  type NodeFields,
  type Term,
  type Window,
} from './terms';
import { ZoneInput, ZoneUse } from './zone-tables';

export function windowNode(window: Window): Node {
  return new Node('load', window.total?.type ?? 'u32', { window, blame: window.total?.blame });
}

/** What each row gives to a window, apart from the keys. */
export const operandOf = ({ total, rankedBy }: Window): Node | undefined =>
  total ? total.a : rankedBy;

/** The nodes under `roots` that `isWanted`, from left to right. It looks beneath those that it `enters`. */
function found(
  roots: readonly (Node | undefined)[],
  isWanted: (node: Node) => boolean,
  enters: (node: Node) => boolean,
): Node[] {
  const [seen, stack, wanted] = [new Set<Node>(), roots.toReversed(), [] as Node[]];
  while (stack.length > 0) {
    const node = stack.pop();
    if (!node || seen.has(node) || !enters(node)) continue;
    seen.add(node);
    if (isWanted(node)) wanted.push(node);
    else stack.push(node.c, node.b, node.a);
  }
  return wanted;
}

const isTotal = ({ op }: Node): boolean => TOTAL_OPS.has(op);

export const totalsIn = (root: Node): Node[] => found([root], isTotal, () => true);

/** Whether a value needs no window and no running value, apart from those that `isKnown`. */
export function isOfOneRow(root: Node, isKnown: (node: Node) => boolean): boolean {
  const needsOthers = ({ op, window }: Node): boolean => SEQUENTIAL_OPS.has(op) || !!window;
  return found([root], needsOthers, (node) => !isKnown(node)).length === 0;
}

/** The windows that `roots` wait for, and that wait for no other. `isKnown` tells what need not be waited for. */
export function nextWindows(
  roots: readonly (Node | undefined)[],
  isKnown: (node: Node) => boolean,
  seen = new Map<Node, Window[]>(),
): Window[] {
  const waits = (node: Node): boolean => (node.traits & Trait.waits) !== 0 && !isKnown(node);
  const next = found(roots, (node) => node.window !== undefined, waits).flatMap((node) => {
    const window = node.window as Window;
    const { keys, checks = [], beside = [operandOf(window)] } = window;
    if (!seen.has(node))
      seen.set(node, nextWindows([...keys, ...checks, ...beside], isKnown, seen));
    const inner = seen.get(node) as Window[];
    return inner.length > 0 ? inner : [window];
  });
  return [...new Set(next)];
}

/** Copies a formula of totals, with a window in place of each. A formula may be too deep for recursion. */
function withWindows(call: Invocation, root: Node, keys: readonly Node[]): Map<Node, Node> {
  const nodes = new Set([root]);
  for (const node of nodes) {
    if (isTotal(node)) continue;
    if (hasValueForEachRow(node))
      throw typeError(`${call.name}: it follows a total, as in r.a.sum().over(r.b)`);
    for (const operand of [node.a, node.b, node.c]) if (operand) nodes.add(operand);
  }
  const beside = totalsIn(root).map(({ a }) => a);
  const copies = new Map<Node, Node>();
  const copyOf = <T extends Node | undefined>(node: T): T => (node && copies.get(node)) as T;
  const uses = new Map<ZoneUse, ZoneUse>();
  /** An input belongs to one instruction, and a zone's tables to the nodes that find their pages. */
  const inputFor = (input: Input | undefined): Input | undefined => {
    if (!(input?.owner instanceof ZoneInput)) return input && { ...input };
    const { use, table } = input.owner;
    if (!uses.has(use)) uses.set(use, new ZoneUse(use.zone, use.page));
    return { ...input, owner: new ZoneInput(uses.get(use) as ZoneUse, table) };
  };
  for (const node of [...nodes].sort((x, y) => x.depth - y.depth)) {
    if (isTotal(node)) {
      copies.set(node, windowNode({ keys, beside, total: node }));
    } else {
      const [a, b, c] = [node.a, node.b, node.c].map(copyOf);
      const [column, validity] = [node.column, node.validity].map(inputFor);
      const fields: NodeFields = { ...node, a, b, c, column, validity };
      copies.set(node, new Node(node.op, node.type, fields));
    }
  }
  // A zone's first table may be read before its page is computed, so these wait for all the copies.
  for (const use of uses.values()) {
    if (typeof use.zone !== 'string') use.zone = copyOf(use.zone);
    use.page = copyOf(use.page);
  }
  return copies;
}

/** The formula of totals `x`, for the rows that share a row's `keys`. */
export function over(call: Invocation, x: Term, keys: readonly Node[]): Term {
  const copies = withWindows(call, x.node, keys);
  const node = copies.get(x.node) as Node;
  return { ...x, node, stored: copies.get(x.stored) ?? node };
}
