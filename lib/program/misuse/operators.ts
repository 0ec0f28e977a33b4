// Finds JavaScript's own operators applied to expressions, in the text of a callback. Some leave no
// other trace: `a || b` never builds `b`, and `r.a ? b : c` builds no condition that could be lost.

import type { AnyNode, ConditionalExpression } from 'acorn';
import { typeError } from '../../core/arguments';
import { isFromRow, Origins, propertyName } from './origins';
import { parseCallback, type Syntax } from './syntax';

/** Only text that holds one of these is worth parsing. */
const OPERATORS = /\|\||&&|\?|==|!|\b(?:if|switch)\b/;

const WHEN = 'when(condition, a, b)';
const ADVICE = {
  '||': 'a.or(b), or a.coalesce(b) for a null',
  '??': 'a.coalesce(b)',
  '&&': 'a.and(b)',
  '!': 'a.not()',
  '===': 'a.eq(b), or a.isNull() or a.coalesce(b) for a null',
  '!==': 'a.ne(b), or a.isNull().not() or a.coalesce(b) for a null',
  '?:': WHEN,
  if: WHEN,
  switch: WHEN,
};
type Operator = keyof typeof ADVICE;

/** The operator of a node, and the operands whose JavaScript values it looks at. */
function testIn(node: AnyNode): [Operator, ...AnyNode[]] | undefined {
  switch (node.type) {
    case 'LogicalExpression':
      return [node.operator, node.left];
    case 'AssignmentExpression':
      return /^(\|\||&&|\?\?)=$/.test(node.operator)
        ? [node.operator.slice(0, 2) as Operator, node.left]
        : undefined;
    case 'UnaryExpression':
      return node.operator === '!' ? ['!', node.argument] : undefined;
    case 'BinaryExpression':
      if (!/^[=!]==?$/.test(node.operator)) return undefined;
      return [node.operator[0] === '=' ? '===' : '!==', node.left, node.right];
    case 'ConditionalExpression':
      return ['?:', node.test];
    case 'IfStatement':
      return ['if', node.test];
    case 'SwitchStatement':
      return ['switch', node.discriminant];
    default:
      return undefined;
  }
}

/** Whether a node is `a?.b` as compilers spell it in older JavaScript: `a == null ? void 0 : a.b`. */
const isCompiledChain = (syntax: Syntax, node: ConditionalExpression): boolean =>
  syntax.textOf(node.consequent) === 'void 0' && /\bnull\b/.test(syntax.textOf(node.test));

class Search {
  private readonly origins: Origins;
  /** The nodes whose values serve only to choose a branch, and go no further. */
  private readonly deciding = new Set<AnyNode>();
  /** The parts of a compiled `r.a?.gt(0)`, whose test for null is needless but does no harm. */
  private readonly harmless = new Set<AnyNode>();

  constructor(
    private readonly where: string,
    private readonly syntax: Syntax,
    private readonly builtCondition: boolean,
  ) {
    this.origins = new Origins(syntax);
  }

  /** Parents must be visited before their children. */
  visit(node: AnyNode): void {
    const test = testIn(node);
    if (!test) return;
    const [operator, ...operands] = test;
    if (this.harmless.has(node)) {
      if (node.type === 'LogicalExpression') this.harmless.add(node.left).add(node.right);
      return;
    }
    if (node.type === 'ConditionalExpression' && isCompiledChain(this.syntax, node)) {
      this.harmless.add(node.test);
      return;
    }
    // `({ a, ...rest }) => a && rest` only mentions a column that it drops, and tests no row.
    if (operator === '&&' && 'right' in node && this.origins.of(node.right) === 'columns') return;
    if (['?:', 'if', '!', '&&'].includes(operator)) this.deciding.add(operands[0]);
    if (node.type === 'LogicalExpression' && this.deciding.has(node)) {
      this.deciding.add(node.left).add(node.right);
      operands.push(node.right);
    }
    if (operands.some((operand) => this.origins.of(operand) === 'expression')) {
      throw this.error(node, operator, ADVICE[operator]);
    }
    if (
      operator === '||' &&
      'right' in node &&
      !this.deciding.has(node) &&
      this.mayJoinConditions(operands[0], node.right)
    ) {
      throw this.error(node, operator, 'a.or(b), or ?? if the left side may be undefined');
    }
  }

  /**
   * The text cannot tell whether `isLarge(r) || isLate(r)` joins two conditions or gives a default.
   * It is refused if the callback built any condition, because a default can be written with `??`.
   */
  private mayJoinConditions(left: AnyNode, right: AnyNode): boolean {
    if (!this.builtCondition) return false;
    // `a || b || c` is `(a || b) || c`, so `b` is tested too.
    if (left.type === 'LogicalExpression' && left.operator === '||') left = left.right;
    // The left side of `rowIndex().eq(0) || r.a.gt(0)` is a condition, though it names no column.
    const compares =
      left.type === 'CallExpression' &&
      /^(eq|ne|[lg][te]|between|isIn)$/.test(propertyName(left.callee));
    return (compares || isFromRow(this.origins.of(left))) && isFromRow(this.origins.of(right));
  }

  private error(node: AnyNode, operator: Operator, advice: string): TypeError {
    const text = this.syntax.textOf(node).replace(/\s+/g, ' ');
    const shown = text.length > 80 ? `${text.slice(0, 77)}...` : text;
    return typeError(
      `${this.where}: JavaScript's ${operator} cannot see the value in a row; use ${advice} (in \`${shown}\`)`,
    );
  }
}

/** Parsing takes longer than a small formula does, so texts that have passed are remembered. */
const passed = new Set<string>();
const MOST_REMEMBERED = 256;

/** `builtCondition` says whether the callback, or a helper of it, built a condition when it ran. */
export function refuseOperators(where: string, callback: object, builtCondition: boolean): void {
  const text = Function.prototype.toString.call(callback);
  if (!OPERATORS.test(text)) return;
  const key = `${builtCondition} ${text}`;
  if (passed.has(key)) return;
  const syntax = parseCallback(text);
  if (syntax) {
    const search = new Search(where, syntax, builtCondition);
    for (const node of syntax.nodes()) search.visit(node);
  }
  if (passed.size === MOST_REMEMBERED) passed.clear();
  passed.add(key);
}
