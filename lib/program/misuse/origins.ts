// Works out from a callback's text which of its values come from the row. It follows variables by
// their scopes and not by their spelling, so minified code reads the same.

import type { AnyNode, CallExpression } from 'acorn';
import { chainSubject, isFunction, nameOf, type FunctionNode, type Syntax } from './syntax';

/**
 * - `row`: the callback's argument.
 * - `expression`: certainly an expression, as `r.a` and `r.a.gt(0)` are.
 * - `derived`: made from the row by code that the text does not show, as `isLarge(r)` is.
 * - `optional`: from the row on some paths only, as `c` is after `let c; if (on) c = r.a`.
 * - `plain`: anything else, such as `options.rate`.
 * - A map: an array or object that the callback writes out, by key. The key `*` stands for any.
 * - A node: a function that is declared in the callback.
 */
export type Origin = 'row' | 'expression' | 'derived' | 'optional' | 'plain' | Parts | FunctionNode;
type Parts = Map<string, Origin>;

/** A copy of some of the row's columns, as `rest` is in `({ a, ...rest }) => rest`. */
export const COLUMNS: Parts = new Map([['*', 'optional']]);

/** Each pass carries values one step further against the order of the text, as into a helper. */
const PASSES = 6;

export const isFromRow = (origin: Origin): boolean =>
  origin === 'expression' || origin === 'derived';

const mentionsRow = (origin: Origin): boolean =>
  origin instanceof Map
    ? [...origin.values()].some(mentionsRow)
    : typeof origin === 'string' && origin !== 'plain';

/** The origin of a value that may have any of these. */
function anyOf(...origins: Origin[]): Origin {
  if (origins.every((origin) => origin === origins[0])) return origins[0] ?? 'plain';
  if (origins.every(isFromRow)) return 'derived';
  if (origins.some((origin) => isFromRow(origin) || origin === 'optional')) return 'optional';
  const maps = origins.filter((origin) => origin instanceof Map);
  if (maps.length === 0) return origins.find((origin) => origin !== 'plain') ?? 'plain';
  const keys = maps.flatMap((map) => [...map.keys()]);
  return new Map(
    [...new Set(keys)].map((key) => [key, anyOf(...maps.map((map) => partOf(map, key)))]),
  );
}

/** The origin of the property `key`. With no key, it is that of any element. */
function partOf(owner: Origin, key?: string): Origin {
  if (owner === 'row') return 'expression';
  if (!(owner instanceof Map)) return isFromRow(owner) ? 'derived' : 'plain';
  if (key === undefined) return anyOf(...owner.values());
  return key === 'length' ? 'plain' : (owner.get(key) ?? owner.get('*') ?? 'plain');
}

const listOf = (element: Origin): Parts => new Map([['*', element]]);

export class Origins {
  private readonly values = new Map<AnyNode, Origin>();
  /** For each variable, and for each function's result, what each place in the text gives it. */
  private readonly given = new Map<AnyNode, Map<AnyNode, Origin>>();

  /** `makers` names the functions that gave the callback an expression, such as `rowIndex`. */
  constructor(
    private readonly syntax: Syntax,
    private readonly makers: string[],
  ) {
    this.call(syntax.callback, ['row'], syntax.callback);
    const childrenFirst = syntax.nodes.toReversed().sort((a, b) => a.end - b.end);
    for (let pass = 0; pass < PASSES; pass++) {
      for (const node of childrenFirst) this.values.set(node, this.evaluate(node));
    }
  }

  of(node: AnyNode | null | undefined): Origin {
    return (node && this.values.get(node)) ?? 'plain';
  }

  private evaluate(node: AnyNode): Origin {
    if (isFunction(node)) {
      if (node.expression) this.give(node, this.of(node.body), node);
      if (node.type === 'FunctionDeclaration') this.bind(node.id, node, node);
      return node;
    }
    switch (node.type) {
      case 'Identifier':
        return this.ofVariable(node);
      case 'MemberExpression': {
        const [owner, key] = [this.of(node.object), nameOf(node)];
        if (owner === 'expression' && /^(saturating|wrapping)$/.test(key ?? '')) return owner;
        // A key that is computed may well be missing, as in `columns[name] ?? r.a`.
        return owner instanceof Map && !key ? anyOf(partOf(owner), 'plain') : partOf(owner, key);
      }
      case 'CallExpression':
        return this.ofCall(node);
      case 'ArrayExpression':
      case 'ObjectExpression':
        return this.ofParts(node.type === 'ArrayExpression' ? node.elements : node.properties);
      case 'SpreadElement':
        return this.of(node.argument) === 'row' ? 'optional' : partOf(this.of(node.argument));
      case 'Property':
        return this.of(node.value);
      case 'ChainExpression':
        return this.of(node.expression);
      case 'SequenceExpression':
        return this.of(node.expressions.at(-1));
      case 'ConditionalExpression': {
        const subject = this.of(chainSubject(node));
        if (isFromRow(subject)) return subject;
        if (subject === 'row') return this.of(node.alternate);
        return anyOf(this.of(node.consequent), this.of(node.alternate));
      }
      case 'LogicalExpression':
        return anyOf(this.of(node.left), this.of(node.right));
      case 'BinaryExpression':
        if (node.operator === 'in' || node.operator === 'instanceof') return 'plain';
        return isFromRow(this.of(node.left)) || isFromRow(this.of(node.right))
          ? 'derived'
          : 'plain';
      case 'AssignmentExpression':
        this.bind(node.left, this.of(node.right), node);
        return this.of(node.right);
      case 'VariableDeclarator':
        if (node.init) this.bind(node.id, this.of(node.init), node);
        return 'plain';
      case 'ForOfStatement': {
        const { left } = node;
        const target = left.type === 'VariableDeclaration' ? left.declarations[0].id : left;
        this.bind(target, partOf(this.of(node.right)), node);
        return 'plain';
      }
      case 'ReturnStatement':
        this.give(this.syntax.around(node, isFunction), this.of(node.argument), node);
        return 'plain';
      default:
        return 'plain';
    }
  }

  private ofParts(parts: (AnyNode | null)[]): Parts {
    return new Map(
      parts.map((part, i) => {
        if (part?.type === 'SpreadElement') return ['*', this.of(part)];
        return [(part?.type === 'Property' ? nameOf(part) : undefined) ?? `${i}`, this.of(part)];
      }),
    );
  }

  private ofCall(node: CallExpression): Origin {
    const { callee } = node;
    const name = nameOf(callee) ?? '';
    const args = node.arguments.map((arg) => this.of(arg));
    const result = this.call(this.of(callee), args, node);
    if (result) return result;
    // To keep a function's name, esbuild and tsx wrap it, as in `__name((x) => x, 'f')`.
    const [first, second] = node.arguments;
    if (callee.type === 'Identifier' && second?.type === 'Literal' && isFunction(first))
      return first;
    const member = callee.type === 'MemberExpression' ? callee : undefined;
    const owner = this.of(member?.object ?? callee);
    if (member && /^(Object|Reflect|Array)$/.test(nameOf(member.object) ?? '') && name !== 'is') {
      return name === 'values' ? listOf(partOf(args[0] ?? 'plain')) : 'plain';
    }
    if (owner === 'expression' || this.makers.includes(name)) return 'expression';
    // `options.custom?.(r)` and `c?.and(d)` are undefined by design.
    const mayBeSkipped = node.optional || (member?.optional && owner === 'optional');
    const made = this.ofMethod(owner, name, args, node);
    return mayBeSkipped ? anyOf(made, 'plain') : made;
  }

  /** A method that is given a function is taken to be an array's, which calls it with each element. */
  private ofMethod(owner: Origin, name: string, args: Origin[], node: AnyNode): Origin {
    const element = partOf(owner);
    if (name.startsWith('reduce')) {
      const total = anyOf(args[1] ?? element, this.of(node));
      const result = this.call(args[0], [total, element], node);
      if (result) return result;
    }
    const result = this.call(args[0], [element], node);
    if (result && /^(map|flatMap)$/.test(name)) return listOf(result);
    if (owner instanceof Map) {
      if (/^(filter|slice|concat|flat|reverse|toReversed)$/.test(name)) return listOf(element);
      if (/^(at|find|findLast|pop|shift)$/.test(name)) return anyOf(element, 'plain');
    }
    return [owner, ...args].some(mentionsRow) ? 'derived' : 'plain';
  }

  /** The result of a function that is declared in the callback. For anything else it is undefined. */
  private call(callee: Origin | undefined, args: Origin[], place: AnyNode): Origin | undefined {
    if (typeof callee !== 'object' || callee instanceof Map) return undefined;
    callee.params.forEach((parameter, i) => {
      const isRest = parameter.type === 'RestElement';
      const given = isRest ? listOf(anyOf(...args.slice(i))) : (args[i] ?? 'plain');
      this.bind(isRest ? parameter.argument : parameter, given, place);
    });
    return anyOf(...(this.given.get(callee)?.values() ?? []));
  }

  private ofVariable(name: AnyNode): Origin {
    const variable = this.syntax.variableOf(name);
    const given = [...((variable && this.given.get(variable)) ?? [])];
    // One place that always gives it an expression is enough, whatever the others give it.
    const sure = given.find(
      ([place, origin]) =>
        (isFromRow(origin) || origin === 'row') && this.syntax.alwaysSets(place, name),
    );
    return sure?.[1] ?? anyOf('plain', ...given.map(([, origin]) => origin));
  }

  private give(target: AnyNode | undefined, origin: Origin, place: AnyNode): void {
    if (!target) return;
    this.given.set(
      target,
      (this.given.get(target) ?? new Map<AnyNode, Origin>()).set(place, origin),
    );
  }

  /** Gives each variable of a pattern such as `{ a, b: c }` its part of a value. */
  private bind(pattern: AnyNode | null | undefined, origin: Origin, place: AnyNode): void {
    switch (pattern?.type) {
      case 'Identifier':
        return this.give(this.syntax.variableOf(pattern), origin, place);
      case 'ObjectPattern':
        return pattern.properties.forEach((part) =>
          part.type === 'Property'
            ? this.bind(part.value, partOf(origin, nameOf(part)), place)
            : this.bind(part, origin, place),
        );
      case 'ArrayPattern':
        return pattern.elements.forEach((part, i) =>
          this.bind(part, part?.type === 'RestElement' ? origin : partOf(origin, `${i}`), place),
        );
      case 'RestElement':
        return this.bind(pattern.argument, origin === 'row' ? COLUMNS : origin, place);
      case 'AssignmentPattern': {
        const either = isFromRow(origin) ? origin : anyOf(origin, this.of(pattern.right));
        return this.bind(pattern.left, either, place);
      }
      default:
    }
  }
}
