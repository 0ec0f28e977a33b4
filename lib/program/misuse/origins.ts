// Works out from a callback's text which of its values are expressions. It follows the row through
// variables by their scopes and not by their spelling, so minified code reads the same.

import type { AnyNode, CallExpression, Identifier } from 'acorn';
import type { Assignment, Syntax } from './syntax';

/**
 * - `row`: the callback's argument.
 * - `columns`: some of the row's columns, as `rest` is in `({ a, ...rest }) => rest`.
 * - `expression`: certainly an expression, as `r.a` and `r.a.gt(0)` are.
 * - `derived`: made from the row by code that the text does not show, as `isLarge(r)` is.
 * - `other`: anything else, such as `options.rate`.
 */
export type Origin = 'row' | 'columns' | 'expression' | 'derived' | 'other';

const PROPERTY_OF: Record<Origin, Origin> = {
  row: 'expression',
  columns: 'other',
  expression: 'other',
  derived: 'derived',
  other: 'other',
};

export const isFromRow = (origin: Origin): boolean =>
  origin === 'expression' || origin === 'derived';

/** The origin of a value that may have any of these. */
function anyOf(origins: Origin[]): Origin {
  if (origins.every((origin) => origin === origins[0])) return origins[0];
  return origins.every(isFromRow) ? 'derived' : 'other';
}

/** The `b` of `a.b`, or an empty string for any other node. */
export const propertyName = (node: AnyNode): string =>
  node.type === 'MemberExpression' && !node.computed && node.property.type === 'Identifier'
    ? node.property.name
    : '';

export class Origins {
  private readonly variables = new Map<Assignment[], Origin>();

  constructor(private readonly syntax: Syntax) {}

  of(node: AnyNode): Origin {
    switch (node.type) {
      case 'Identifier':
        return this.ofVariable(node);
      case 'MemberExpression': {
        const owner = this.of(node.object);
        if (owner === 'expression' && /^(saturating|wrapping)$/.test(propertyName(node)))
          return owner;
        // A key that is computed may well be missing, as in `columnsOf(r)[name] || r.a`.
        return owner === 'derived' && node.computed ? 'other' : PROPERTY_OF[owner];
      }
      case 'CallExpression':
        return this.ofCall(node);
      case 'ChainExpression':
        return this.of(node.expression);
      case 'SequenceExpression':
        return this.of(node.expressions[node.expressions.length - 1]);
      case 'AssignmentExpression':
        return node.operator === '=' ? this.of(node.right) : 'other';
      case 'ConditionalExpression':
        return anyOf([this.of(node.consequent), this.of(node.alternate)]);
      case 'LogicalExpression':
        return anyOf([this.of(node.left), this.of(node.right)]);
      case 'ArrowFunctionExpression':
        return isFromRow(this.of(node.body)) ? 'derived' : 'other';
      default:
        return 'other';
    }
  }

  private ofCall({ callee, optional, arguments: args }: CallExpression): Origin {
    // `options.custom?.(r)` is undefined by design, and `Object.keys(r)` gives only names.
    if (optional || /^(Object|Reflect)\./.test(this.syntax.textOf(callee))) return 'other';
    const owner = this.of(callee.type === 'MemberExpression' ? callee.object : callee);
    if (owner === 'expression' && propertyName(callee) in Object.prototype) return 'other';
    if (isFromRow(owner)) return owner;
    return args.some((arg) => this.of(arg) !== 'other') ? 'derived' : 'other';
  }

  private ofVariable(variable: Identifier): Origin {
    const assignments = this.syntax.assignmentsOf(variable);
    if (!assignments) return 'other';
    let origin = this.variables.get(assignments);
    if (origin) return origin;
    // A later value may be made from the variable itself, as in `a = a.add(1)`.
    this.variables.set(assignments, 'other');
    origin = this.ofAssignment(assignments[0]);
    // `let any = false` starts a loop of `any = any || condition`.
    const start = assignments[0].value;
    if (assignments.length > 1 && typeof start === 'object') {
      if (/^(false|!1)$/.test(this.syntax.textOf(start))) origin = 'derived';
    }
    this.variables.set(assignments, origin);
    const known = this.variables.size;
    const final = anyOf([origin, ...assignments.slice(1).map((later) => this.ofAssignment(later))]);
    if (final !== origin) {
      // The variables that were worked out meanwhile may rest on the first value alone.
      for (const stale of [...this.variables.keys()].slice(known)) this.variables.delete(stale);
      this.variables.set(assignments, final);
    }
    return final;
  }

  private ofAssignment({ value, depth, isRest }: Assignment): Origin {
    let origin: Origin = value === 'argument' ? 'row' : value ? this.of(value) : 'other';
    for (let i = 0; i < depth; i++) origin = PROPERTY_OF[origin];
    if (isRest) return origin === 'row' ? 'columns' : 'other';
    return origin;
  }
}
