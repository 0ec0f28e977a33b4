// Finds JavaScript's own operators applied to values from the row, in the text of a callback. Some leave
// no other trace: `a || b` never builds `b`, and `r.a ? b : c` builds no condition that could be lost.

import type { AnyNode } from 'acorn';
import { typeError } from '../../core/arguments';
import { COLUMNS, isFromRow, Origins } from './origins';
import { chainSubject, isNullish, lastOf, parseCallback, type Syntax } from './syntax';
import type { Built } from './unused';

/** Only text with an operator, a default or statements is worth parsing. Minified statements are `=>(a,b)`. */
const SUSPECT = /\|\||&&|[?!]|=(?!>)|\breturn\b|=>\((?!\{)/;

/** The functions that can give an expression without being given one. */
const MAKERS = ['lit', 'when', 'count', 'rowIndex'];

const GUARD = '. To ask whether a column exists, write `name in r`';
const WHEN = `when(condition, a, b)${GUARD}`;
const EQ = `a.eq(b), or a.isNull() or a.coalesce(b) for a null${GUARD}`;
const NE = `a.ne(b), or a.isNull().not() or a.coalesce(b) for a null${GUARD}`;
const ADVICE: Record<string, string | undefined> = {
  '||': 'a.or(b), or a.coalesce(b) for a null. To choose by an ordinary value, write `flag ? a : b`',
  '??': 'a.coalesce(b). To choose by an ordinary value, write `flag ? a : b`',
  'default value': 'a.coalesce(b)',
  '&&': 'a.and(b)',
  '!': `a.not()${GUARD}`,
  '===': EQ,
  '==': EQ,
  '!==': NE,
  '!=': NE,
  '?:': WHEN,
  if: WHEN,
  switch: WHEN,
};

/** The operator of a node, the operand whose JavaScript value it looks at, and its other operand. */
function testIn(node: AnyNode, parent?: AnyNode): [string, AnyNode, AnyNode?] | undefined {
  switch (node.type) {
    case 'LogicalExpression':
    case 'BinaryExpression':
      return [node.operator, node.left, node.right];
    case 'AssignmentExpression':
      return [node.operator.slice(0, -1), node.left, node.right];
    case 'AssignmentPattern':
      return parent?.type === 'Property' ? ['default value', node.left] : undefined;
    case 'UnaryExpression':
      return [node.operator, node.argument];
    case 'ConditionalExpression':
      return ['?:', node.test];
    case 'IfStatement':
      return ['if', node.test];
    case 'SwitchStatement':
      return ['switch', node.discriminant];
    case 'SwitchCase':
      return node.test ? ['switch', node.test] : undefined;
    default:
      return undefined;
  }
}

/** The operands of which one gives a node its value: `a` and `b` for `a && b` and for `c ? a : b`. */
function branchesOf(given: AnyNode): AnyNode[] {
  const node = lastOf(given);
  if (node.type === 'LogicalExpression') return [node.left, node.right].flatMap(branchesOf);
  if (node.type !== 'ConditionalExpression' || chainSubject(node)) return [node];
  return [node.consequent, node.alternate].flatMap(branchesOf);
}

function search(where: string, syntax: Syntax, origins: Origins): void {
  const fromRow = (node: AnyNode): boolean =>
    branchesOf(node).some((branch) => isFromRow(origins.of(branch)));

  /** It goes by shape, because a minifier renames `lit`. */
  const isLitTrue = (node: AnyNode): boolean =>
    node.type === 'CallExpression' &&
    origins.of(node.callee) === 'plain' &&
    /^(true|!0)$/.test(node.arguments.map((arg) => syntax.textOf(arg)).join());

  function isMisused(operator: string, left: AnyNode, right?: AnyNode): boolean {
    if (!right) return fromRow(left);
    // Nobody joins a condition to `true`, so this is the default for a condition that may be absent.
    if (operator === '||' && isLitTrue(lastOf(right))) return origins.of(left) === 'expression';
    // `({ a, ...rest }) => a && rest` only mentions a column that it drops, and tests no row.
    if (operator === '&&') return fromRow(left) && origins.of(right) !== COLUMNS;
    // A value that is only sometimes an expression may be asked whether it is there, and no more.
    const isOptional = origins.of(left) === 'optional';
    if (operator === '||') return fromRow(left) || isOptional;
    if (operator === '??') return fromRow(left) || (isOptional && lastOf(right).type === 'Literal');
    return fromRow(left) || fromRow(right) || (isOptional && !isNullish(right));
  }

  function refuse(node: AnyNode, problem: string): never {
    const text = syntax.textOf(node).replace(/\s+/g, ' ');
    const shown = text.length > 80 ? `${text.slice(0, 77)}...` : text;
    throw typeError(`${where}: in \`${shown}\`, ${problem}`);
  }

  /** The parts of a compiled `r.a?.gt(0)`, whose test for null is needless but does no harm. */
  const harmless = new Set<AnyNode>();
  for (const node of syntax.nodes) {
    if (node.type === 'ConditionalExpression' && chainSubject(node)) {
      for (const part of [node, node.test, ...branchesOf(node.test)]) harmless.add(part);
    }
  }
  // The innermost mistake is reported, since it is the cause of those around it.
  for (const node of syntax.nodes.toReversed()) {
    const parent = syntax.parents.get(node);
    const test = testIn(node, parent);
    const advice = test && ADVICE[test[0]];
    if (advice && !harmless.has(node) && isMisused(...test)) {
      refuse(node, `JavaScript's ${test[0]} cannot see the value in a row; use ${advice}`);
    }
    const isDropped =
      parent?.type === 'ExpressionStatement' ||
      (parent?.type === 'SequenceExpression' && parent.expressions.at(-1) !== node);
    const callee = isDropped && node.type === 'CallExpression' ? node.callee : undefined;
    if (callee?.type === 'MemberExpression' && origins.of(callee.object) === 'expression') {
      const use = `const a = ${syntax.textOf(callee)}(...)`;
      refuse(node, `the result is dropped, so it would do nothing; use it, as in ${use}`);
    }
  }
}

/** Parsing takes longer than a small formula does, so texts that have passed are remembered. */
const passed = new Set<string>();
const MOST_REMEMBERED = 256;

/** `built` is all that the callback built when it ran. */
export function refuseOperators(where: string, callback: object, built: Built[]): void {
  const text = Function.prototype.toString.call(callback);
  if (!SUSPECT.test(text)) return;
  // The caller may have a `count` of its own, so a name counts only if ours was called.
  const makers = MAKERS.filter((maker) => built.some(({ name }) => name === maker));
  const key = `${makers.join()} ${text}`;
  if (passed.has(key)) return;
  const syntax = parseCallback(text);
  if (syntax) search(where, syntax, new Origins(syntax, makers));
  if (passed.size === MOST_REMEMBERED) passed.clear();
  passed.add(key);
}
