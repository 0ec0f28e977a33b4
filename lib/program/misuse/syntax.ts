// Reads the text of a callback into a syntax tree, and finds its variables.

import type * as Acorn from 'acorn';
import type { AnyNode, Identifier, Pattern } from 'acorn';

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

/** One way in which a variable gets a value. */
export interface Assignment {
  /** `'argument'` is the callback's first argument. It is undefined if the text does not show the value. */
  value: AnyNode | 'argument' | undefined;
  /** How many properties deep in `value` the variable's own value lies: 1 in `const { a } = value`. */
  depth: number;
  /** True for the `rest` of `{ a, ...rest }`, which gets the properties that were not named. */
  isRest?: boolean;
}

const NOT_SHOWN: Assignment = { value: undefined, depth: 0 };

/** The variables that a pattern such as `{ a, b: c }` names, each with the part of `given` that it gets. */
function targetsOf(
  pattern: Pattern | null | undefined,
  given: Assignment,
): [Identifier, Assignment][] {
  switch (pattern?.type) {
    case 'Identifier':
      return [[pattern, given]];
    case 'ObjectPattern':
      return pattern.properties.flatMap((property) =>
        property.type === 'Property'
          ? targetsOf(property.value, { ...given, depth: given.depth + 1 })
          : targetsOf(property.argument, { ...given, isRest: true }),
      );
    case 'ArrayPattern':
      return pattern.elements.flatMap((element) => targetsOf(element, NOT_SHOWN));
    case 'AssignmentPattern':
      return targetsOf(pattern.left, given);
    case 'RestElement':
      return targetsOf(pattern.argument, NOT_SHOWN);
    default:
      return [];
  }
}

const BLOCKS = /^(BlockStatement|StaticBlock|SwitchStatement|For\w*Statement)$/;

export class Syntax {
  private readonly parents: Map<AnyNode, AnyNode | undefined>;
  /** By the node that is their scope and then by name, the variables that the callback declares. */
  private readonly scopes = new Map<AnyNode, Map<string, Assignment[]>>();

  constructor(
    private readonly program: string,
    readonly callback: FunctionNode,
  ) {
    this.parents = parentsUnder(callback);
    for (const node of this.nodes()) this.declareIn(node);
    for (const node of this.nodes()) this.assignIn(node);
  }

  nodes(): Iterable<AnyNode> {
    return this.parents.keys();
  }

  textOf({ start, end }: AnyNode): string {
    return this.program.slice(start, end);
  }

  /** Every way in which a variable gets a value, or undefined if it is declared outside the callback. */
  assignmentsOf(variable: Identifier): Assignment[] | undefined {
    const scope = this.around(variable, (node) => this.scopes.get(node)?.has(variable.name));
    return scope && this.scopes.get(scope)?.get(variable.name);
  }

  private around(inner: AnyNode, isWanted: (node: AnyNode) => unknown): AnyNode | undefined {
    let node = this.parents.get(inner);
    while (node && !isWanted(node)) node = this.parents.get(node);
    return node;
  }

  private declare(
    scope: AnyNode | undefined,
    pattern: Pattern | null | undefined,
    given = NOT_SHOWN,
  ): void {
    if (!scope) return;
    const variables = this.scopes.get(scope) ?? new Map<string, Assignment[]>();
    this.scopes.set(scope, variables);
    for (const [{ name }, assignment] of targetsOf(pattern, given)) {
      variables.set(name, [...(variables.get(name) ?? []), assignment]);
    }
  }

  private declareIn(node: AnyNode): void {
    const block = (): AnyNode | undefined => this.around(node, ({ type }) => BLOCKS.test(type));
    if (isFunction(node)) {
      for (const parameter of node.params) {
        const isFirst = parameter === this.callback.params[0];
        this.declare(node, parameter, { value: isFirst ? 'argument' : undefined, depth: 0 });
      }
    }
    if (node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration') {
      this.declare(block(), node.id);
    } else if (node.type === 'CatchClause') {
      this.declare(node, node.param);
    } else if (node.type === 'VariableDeclaration') {
      const scope =
        node.kind === 'var' ? (this.around(node, isFunction) as FunctionNode).body : block();
      for (const { id, init } of node.declarations) {
        this.declare(scope, id, { value: init ?? undefined, depth: 0 });
        // A `var` in a branch or a loop is undefined wherever that has not run.
        if (node.kind === 'var' && this.parents.get(node) !== scope) this.declare(scope, id);
      }
    }
  }

  private assignIn(node: AnyNode): void {
    const isLoop = node.type === 'ForOfStatement' || node.type === 'ForInStatement';
    if (!isLoop && node.type !== 'AssignmentExpression') return;
    const given = isLoop ? NOT_SHOWN : { value: node.right, depth: 0 };
    for (const [variable, assignment] of targetsOf(node.left as Pattern, given)) {
      this.assignmentsOf(variable)?.push(assignment);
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
