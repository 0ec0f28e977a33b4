// Reads the text of a callback into a syntax tree, and finds its variables.

import type * as Acorn from 'acorn';
import type { AnyNode, Identifier } from 'acorn';

export type FunctionNode = Extract<AnyNode, Acorn.Function>;

/** The text is cut out of its file, so it may use what only the code around it makes legal. */
const OPTIONS: Acorn.Options = {
  ecmaVersion: 'latest',
  allowImportExportEverywhere: true,
  allowSuperOutsideMethod: true,
  checkPrivateFields: false,
};

/** The text before and after a function that makes it a program: for a plain one, then for a method. */
const WRAPPERS = [
  ['(', ')'],
  ['({', '})'],
  ['(class {', '})'],
];

export const isFunction = (node: AnyNode): node is FunctionNode => 'params' in node;

const isNode = (value: unknown): value is AnyNode =>
  typeof (value as Partial<AnyNode> | null)?.type === 'string';

/** Each node under `root` with its parent, parents first. A formula may be too deep for recursion. */
function parentsUnder(root: AnyNode): Map<AnyNode, AnyNode | undefined> {
  const parents = new Map<AnyNode, AnyNode | undefined>([[root, undefined]]);
  for (const node of parents.keys()) {
    for (const field of Object.values(node) as unknown[]) {
      if (isNode(field)) parents.set(field, node);
      if (Array.isArray(field))
        for (const child of field) if (isNode(child)) parents.set(child, node);
    }
  }
  return parents;
}

/** The `b` of `b`, `a.b`, `a['b']`, `{ b: c }` or a bundler's `(0, a.b)`. A computed key has none. */
export function nameOf(node: AnyNode): string | undefined {
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'SequenceExpression') return nameOf(lastOf(node));
  if (node.type !== 'MemberExpression' && node.type !== 'Property') return undefined;
  const key = node.type === 'Property' ? node.key : node.property;
  if (key.type === 'Literal') return String(key.value);
  return node.computed ? undefined : nameOf(key);
}

/** The `b` of `(a, b)`, which is how tools that measure coverage count the uses of `b`. */
export const lastOf = (node: AnyNode): AnyNode =>
  node.type === 'SequenceExpression' ? lastOf(node.expressions[node.expressions.length - 1]) : node;

export function isNullish(given: AnyNode): boolean {
  const node = lastOf(given);
  if (node.type === 'UnaryExpression') return node.operator === 'void';
  return node.type === 'Literal' ? node.raw === 'null' : nameOf(node) === 'undefined';
}

/** The `a` of `a == null ? void 0 : a.b`, which is how compilers spell `a?.b` in older JavaScript. */
export function chainSubject(node: AnyNode): AnyNode | undefined {
  if (node.type !== 'ConditionalExpression') return undefined;
  const skipped = lastOf(node.consequent);
  if (skipped.type !== 'UnaryExpression' || !isNullish(skipped)) return undefined;
  const test = node.test.type === 'LogicalExpression' ? lastOf(node.test.left) : node.test;
  return test.type === 'BinaryExpression' && isNullish(test.right) ? test.left : undefined;
}

/** The variables that a pattern such as `{ a, b: c }` names. */
function namesIn(pattern: AnyNode | null | undefined): Identifier[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern];
    case 'ObjectPattern':
      return pattern.properties.flatMap(namesIn);
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case 'Property':
      return namesIn(pattern.value);
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    case 'RestElement':
      return namesIn(pattern.argument);
    default:
      return [];
  }
}

const BLOCKS = /^(BlockStatement|StaticBlock|SwitchStatement|For\w*Statement)$/;
/** The nodes that run each of their children once. */
const STRAIGHT = /^(VariableDeclaration|ExpressionStatement|SequenceExpression)$/;

export class Syntax {
  /** Parents come before their children. */
  readonly nodes: AnyNode[];
  readonly parents: Map<AnyNode, AnyNode | undefined>;
  /** By the node that is their scope and then by name, the variables that the callback declares. */
  private readonly scopes = new Map<AnyNode | undefined, Map<string, Identifier>>();

  constructor(
    private readonly program: string,
    readonly callback: FunctionNode,
  ) {
    this.parents = parentsUnder(callback);
    this.nodes = [...this.parents.keys()];
    for (const node of this.nodes) this.declareIn(node);
  }

  textOf({ start, end }: AnyNode): string {
    return this.program.slice(start, end);
  }

  /** Where a name is declared, or undefined if that is outside the callback. */
  variableOf(node: AnyNode): Identifier | undefined {
    const name = nameOf(node) ?? '';
    const scope = this.around(node, (outer) => this.scopes.get(outer)?.has(name));
    return scope && this.scopes.get(scope)?.get(name);
  }

  /** Whether `place` has set a variable by the time of `use`. A call or a loop always has. */
  alwaysSets(place: AnyNode, use: AnyNode): boolean {
    if (place.type !== 'VariableDeclarator' && place.type !== 'AssignmentExpression') return true;
    const outer = this.around(place, ({ type }) => !STRAIGHT.test(type));
    if (!outer || place.end > use.start) return false;
    return outer.type === 'ReturnStatement' || (BLOCKS.test(outer.type) && use.end <= outer.end);
  }

  around(inner: AnyNode, isWanted: (node: AnyNode) => unknown): AnyNode | undefined {
    let node = this.parents.get(inner);
    while (node && !isWanted(node)) node = this.parents.get(node);
    return node;
  }

  private declare(scope: AnyNode | undefined, pattern: AnyNode | null | undefined): void {
    const variables = this.scopes.get(scope) ?? new Map<string, Identifier>();
    this.scopes.set(scope, variables);
    for (const variable of namesIn(pattern)) variables.set(variable.name, variable);
  }

  private declareIn(node: AnyNode): void {
    const block = (): AnyNode | undefined => this.around(node, ({ type }) => BLOCKS.test(type));
    if (isFunction(node)) for (const parameter of node.params) this.declare(node, parameter);
    if (node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration') {
      this.declare(block(), node.id);
    } else if (node.type === 'CatchClause') {
      this.declare(node, node.param);
    } else if (node.type === 'VariableDeclaration') {
      const scope = node.kind === 'var' ? this.around(node, isFunction) : block();
      for (const { id } of node.declarations) this.declare(scope, id);
    }
  }
}

/** Undefined for text that is no JavaScript, such as the `[native code]` of a bound function. */
export function parseCallback(text: string): Syntax | undefined {
  // Most programs never come here, and loading the parser would slow the start of each.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { parse } = require('acorn') as typeof Acorn;
  for (const [before, after] of WRAPPERS) {
    const program = before + text + after;
    let tree: AnyNode;
    try {
      tree = parse(program, OPTIONS);
    } catch {
      continue;
    }
    const callback = [...parentsUnder(tree).keys()].find(isFunction);
    return callback && new Syntax(program, callback);
  }
  return undefined;
}
