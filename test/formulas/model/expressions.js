'use strict';

// The type and the value of each kind of expression. A node is { op, args, type, ...details }.

const { modelOf, underPolicy } = require('../../conformance/model');
const { Failure, failed } = require('../../conformance/model/types');
const decimals = require('./decimals');
const { onCalendar } = require('./times');
const { BOOL, MOST_DIGITS, TYPES, decimal, isDecimal, scaleOf, tenTo } = require('./types');

const TOTALS = ['sum', 'min', 'max', 'mean', 'count', 'countDistinct', 'first', 'last'];
const RUNNING = ['cumsum', 'previous'];
const WINDOWS = ['over', 'allocate'];

const first = ({ args }) => args[0].type;
const condition = () => BOOL;
const widest = (type) => decimal(MOST_DIGITS, type.scale);

function commonType(branches) {
  const types = branches.map(({ type }) => type);
  return types.some(isDecimal) ? decimal(undefined, Math.max(...types.map(scaleOf))) : types[0];
}

/** A kind that is missing here is given its type when it is made. */
const TYPE_RULES = {
  ...{ compare: condition, between: condition, isIn: condition, isNull: condition },
  ...{ and: condition, or: condition, not: condition },
  ...{ orNull: first, checkBounds: first, ensure: first, previous: first, min: first, max: first },
  required: first,
  roundTo: ({ args: [x, unit] }) =>
    isDecimal(x.type) || isDecimal(unit.type) ? decimal(undefined, scaleOf(unit.type)) : x.type,
  rowIndex: () => TYPES.i64,
  count: () => TYPES.i64,
  countDistinct: () => TYPES.i64,
  ...{ first, last: first, over: first },
  allocate: ({ args: [amount, , unit] }) => commonType([amount, unit]),
  decimal: ({ name, args, scale }) =>
    decimals.resultType(
      name,
      args.map(({ type }) => type),
      scale,
    ),
  when: ({ args }) => commonType(args.slice(1)),
  coalesce: ({ args }) => commonType(args),
  cumsum: (node) => (isDecimal(first(node)) ? widest(first(node)) : first(node)),
  sum(node) {
    if (isDecimal(first(node))) return widest(first(node));
    return first(node).float ? first(node) : TYPES.i128;
  },
  mean: ({ scale }) => (scale === undefined ? TYPES.f64 : decimal(undefined, scale)),
};

/** A node is `local` if its row's columns alone decide its value. */
function make(op, args, details) {
  const node = { ...details, op, args };
  node.type = TYPE_RULES[op]?.(node) ?? node.type;
  node.totalled = TOTALS.includes(op) || (op !== 'over' && args.some(({ totalled }) => totalled));
  node.local =
    !['rowIndex', ...RUNNING, ...WINDOWS].includes(op) && args.every(({ local }) => local);
  return node;
}

/** Each node under the roots once, operands first and left to right. */
function nodesOf(roots, seen = new Set()) {
  for (const root of roots) if (!seen.has(root)) nodesOf(root.args, seen).add(root);
  return seen;
}

/** The nodes of those kinds under the roots, in that order. What lies inside a window is of an earlier loop. */
function among(ops, roots) {
  const seen = new Set();
  function walk(node) {
    if (seen.has(node)) return;
    if (!WINDOWS.includes(node.op)) node.args.forEach(walk);
    seen.add(node);
  }
  roots.forEach(walk);
  return [...seen].filter(({ op }) => ops.includes(op));
}

const truth = (holds) => (holds ? 1n : 0n);

function blame(node, outcome, operands) {
  if (!failed(outcome)) return outcome;
  return Object.assign(new Failure(outcome.kind, outcome.expression), { node, operands });
}

/** The first operand that fails decides, and then any that is null. */
const strict = (compute) => (node, get) => {
  const values = node.args.map(get);
  if (values.some(failed)) return values.find(failed);
  return values.includes(null) ? null : blame(node, compute(node, ...values), values);
};

function apply({ name, args, policy, rounding }, ...values) {
  const [a, b] = values;
  if (name === 'least' || name === 'greatest') {
    if (values.some(Number.isNaN)) return new Failure('domain');
    return (name === 'least' ? b < a : b > a) ? b : a;
  }
  const outcome = modelOf(name, args[0].type.name)(...values, ...(rounding ? [rounding] : []));
  if (!policy) return outcome;
  const under = underPolicy(policy, outcome);
  return failed(under) ? under : under.value;
}

const onDecimals = strict(({ name, args, type, scale, rounding }, ...values) => {
  const fractions = values.map((value, i) => decimals.fractionOf(args[i].type, value));
  if (scale < 0) return decimals.roundTo(type, fractions[0], [tenTo(-scale), 1n], rounding);
  return decimals.settle(type, decimals.ARITHMETIC[name](...fractions), rounding);
});

/** The upper half of the u128 values is beyond any decimal. */
function asDecimal(node, value) {
  const isHuge = typeof value === 'bigint' && value > TYPES.i128.max;
  return isHuge ? blame(node, new Failure('overflow')) : value;
}

/** An error shows the unit if that is at fault, and otherwise the value. */
function roundTo(node, get) {
  const { args, type, rounding } = node;
  const values = args.map((arg) => (isDecimal(type) ? asDecimal(node, get(arg)) : get(arg)));
  if (values.some(failed)) return values.find(failed);
  if (values.includes(null)) return null;
  const [x, unit] = values.map((value, i) => decimals.fractionOf(args[i].type, value));
  const outcome = decimals.roundTo(type, x, unit, rounding);
  return blame(node, outcome, values[1] > 0n ? [values[0]] : undefined);
}

/** SQL's AND if false decides, and its OR if true does. */
function logic(decisive, left, getRight) {
  if (failed(left) || left === decisive) return left;
  const right = getRight();
  return failed(right) || right === decisive || left !== null ? right : null;
}

function branch(node, taken, get) {
  const value = get(taken);
  if (value === null || failed(value) || !isDecimal(node.type)) return value;
  return blame(node, decimals.settle(node.type, decimals.fractionOf(taken.type, value)));
}

/** `least` and `greatest` skip a null, and so compare the other side with itself. */
const skippingNulls = (rule) => (node, get) => {
  if (node.name !== 'least' && node.name !== 'greatest') return rule(node, get);
  const present = node.args.filter((arg) => get(arg) !== null);
  if (present.length !== 1) return rule(node, get);
  const outcome = rule({ ...node, args: [present[0], present[0]] }, get);
  // A failure is blamed on the node itself, and not on the copy.
  return failed(outcome) && !failed(get(present[0])) ? blame(node, outcome) : outcome;
};

const relate = (name, a, b, get) =>
  strict((_, x, y) => truth(decimals.compare(name, a.type, x, b.type, y)))({ args: [a, b] }, get);

/** An error shows only the operand that is at fault, so the operands are not compared. */
const inZone = (node, get) => {
  const { op, part, timeZone } = node;
  const rule = strict((_, x, zone = timeZone) => onCalendar(op, part, first(node), x, zone));
  const outcome = rule(node, get);
  return outcome?.node === node ? blame(node, outcome) : outcome;
};

/** Each takes the node, and a function that gives the value of another in the same row. */
const RULES = {
  literal: ({ value }) => value,
  apply: skippingNulls(strict(apply)),
  decimal: skippingNulls((node, get) => onDecimals(node, (arg) => asDecimal(node, get(arg)))),
  roundTo,
  cast: strict((node, x) => decimals.cast(first(node), node.type, x, node.rounding)),
  shift: strict(({ name }, a, b) => {
    const outcome = modelOf(name, 'i64')(a, b);
    return failed(outcome) ? new Failure(outcome.kind) : outcome;
  }),
  truncate: inZone,
  extract: inZone,
  compare: ({ name, args: [a, b] }, get) => relate(name, a, b, get),
  between: ({ args: [x, low, high] }, get) =>
    logic(0n, relate('ge', x, low, get), () => relate('le', x, high, get)),
  isIn: strict(({ values }, x) => truth(values.includes(x))),
  and: ({ args: [a, b] }, get) => logic(0n, get(a), () => get(b)),
  or: ({ args: [a, b] }, get) => logic(1n, get(a), () => get(b)),
  not: strict((_, x) => 1n - x),
  when(node, get) {
    const [test, then, otherwise] = node.args;
    return failed(get(test)) ? get(test) : branch(node, get(test) === 1n ? then : otherwise, get);
  },
  coalesce: (node, get) => branch(node, node.args[get(node.args[0]) === null ? 1 : 0], get),
  isNull: ({ args: [a] }, get) => (failed(get(a)) ? get(a) : truth(get(a) === null)),
  orNull: ({ args: [a] }, get) => (failed(get(a)) ? null : get(a)),
  checkBounds: strict(({ min, max }, x) =>
    x >= (min ?? x) && x <= (max ?? x) ? x : new Failure('domain'),
  ),
  ensure(node, get) {
    const [value, holds] = node.args.map(get);
    if (failed(value) || failed(holds)) return failed(value) ? value : holds;
    if (holds === 1n || (holds === null && value === null)) return value;
    return blame(node, new Failure('domain', node.message), value === null ? [] : [value]);
  },
  required(node, get) {
    const value = get(node.args[0]);
    return value === null ? blame(node, new Failure('domain', node.message), []) : value;
  },
  lookup: strict(({ values }, index) =>
    index >= 0n && index < values.length ? values[Number(index)] : new Failure('invalid_argument'),
  ),
};

module.exports = { RULES, RUNNING, TOTALS, WINDOWS, among, blame, make, nodesOf };
