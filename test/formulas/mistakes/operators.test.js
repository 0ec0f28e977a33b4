'use strict';

// JavaScript's own operators see an expression as an object, and never the value in a row. Each use
// of one on an expression must be refused, and each use on an ordinary value must keep working.

const { transformSync } = require('esbuild');
const { column, count, decimal, from, lit, lookup, rowIndex, when } = require('safe-sycl');
const { failureOf } = require('../../failure');
const { inChild } = require('../../node');
const { list } = require('../support');

const table = from({
  a: Int32Array.of(10, 20, 30, 40),
  flag: Uint8Array.of(0, 1, 0, 1),
  s: ['x', 'y', 'x', 'y'],
  price: column(['1.00', '2.00', '3.00', '4.00'], decimal(5, 2)),
});
const kept = async (callback) => list((await table.filter(callback).select((r) => ({ a: r.a }))).a);

const options = { on: true, off: false, name: 'a' };
const isLarge = (r) => r.a.gt(35);
const isSmall = (r) => r.a.lt(15);
const both = (x, y) => x && y;
const either = (x, y) => x || y;
const isVip = (r) => r.flag;
const net = (r) => r.a.mul(2);
const line = (r) => ({ net: r.a, tax: when(r.s.eq('x'), r.a, 0) });
const dropCheck = (r) => when(r.a.checkBounds(0, 15).gt(0), 1, 0);
const tests = (r) => ({ large: isLarge(r) });
const HELPERS = { isLarge, isSmall, isVip, both, either, net, line, dropCheck, tests };
const AROUND = { ...HELPERS, options, lit, lookup, rowIndex, when };

/** A callback from its text, as written and as compilers leave it. */
function formsOf(text) {
  const program = `give(${text});`;
  const texts = [
    program,
    transformSync(program, { minify: true }).code,
    transformSync(program, { minify: true, target: 'es2015' }).code,
    transformSync(program, { keepNames: true }).code,
  ];
  return texts.map((code) => {
    let callback;
    const around = { ...AROUND, give: (given) => (callback = given) };
    new Function(...Object.keys(around), code)(...Object.values(around));
    return callback;
  });
}

const [AND, OR, NOT] = [/a\.and\(b\)/, /a\.or\(b\)/, /a\.not\(\)/];
const [WHEN, EQ, COALESCE] = [/when\(condition/, /a\.eq\(b\)/, /a\.coalesce\(b\)/];

test.each([
  ['(r) => r.a.gt(15) && r.a.lt(35)', AND],
  ['(r) => r.flag && r.a.lt(35)', AND],
  ['(r) => isLarge(r) && isSmall(r)', AND],
  ['(r) => both(r.a.gt(15), r.a.lt(35))', AND],
  ['(r) => r.a.gt(15).and(r.flag) && r.a.lt(35)', AND],
  ['(r) => (r.a.gt(15) ? r.flag : r.a.lt(35))', WHEN],
  ['(r) => (r.a ? r.a.gt(15) : r.flag)', WHEN],
  ['(r) => (isLarge(r) ? r.flag : r.a.lt(35))', WHEN],
  ['(r) => { if (r.a.gt(15)) return r.flag; return r.a.lt(35); }', WHEN],
  ['(r) => { if (options.on && r.flag) return isLarge(r); return isSmall(r); }', WHEN],
  ["(r) => { switch (r.s) { case 'x': return r.flag; case 'y': return isLarge(r); } }", WHEN],
  ['(r) => r.a.gt(35) || r.a.lt(15)', OR],
  ['(r) => r.flag || r.a.lt(15)', OR],
  ['(r) => options.off || r.a.gt(35) || r.a.lt(15)', OR],
  ['(r) => r[options.name].wrapping.add(1).gt(35) || lit(true)', OR],
  ['(r) => when(r.a.gt(35) || r.a.lt(15), 1, 0).eq(1)', OR],
  ['({ a, flag: other }) => other || a.lt(15)', OR],
  ['(r) => { const { a } = r, large = a.gt(35); return large || a.lt(15); }', OR],
  ['function (r) { var a = r.a, large = a.gt(35); return large || a.lt(15); }', OR],
  ['({ keep(r) { return r.a.gt(35) || r.a.lt(15); } }).keep', OR],
  ['(r) => { let c = r.flag; if (options.on) c = c.not(); c ||= isSmall(r); return c; }', OR],
  ['(r) => { let any = false; for (const n of [10, 20]) any = any || r.a.eq(n); return any; }', OR],
  ['(r) => [10, 20].map((n) => r.a.eq(n)).reduce(either)', OR],
  ['(r) => { const is = (n) => r.a.eq(n); return is(10) || is(20); }', OR],
  ['(r) => isLarge(r) || isSmall(r)', OR],
  ['(r) => isLarge(r) || r.flag', OR],
  ['(r) => { const { large } = tests(r); return large || r.a.lt(15); }', OR],
  ['(r) => rowIndex().eq(0) || r.a.gt(35)', OR],
  ['(r) => (r.a || 0).gt(15)', COALESCE],
  ['(r) => (r.a ?? 0).gt(15)', COALESCE],
  ['(r) => (r.a === null ? lit(0) : r.a).gt(15)', /isNull/],
  ["(r) => r.s !== 'x' && r.a.gt(15)", /a\.ne\(b\)/],
  ["(r) => (r.s === 'x' ? isLarge(r) : isSmall(r))", EQ],
  ["(r) => when(r.s === 'x', 1, 0).eq(1)", EQ],
  ["(r) => lit(r.s === 'x')", EQ],
  ['(r) => r.flag.and(r.a === 10)', EQ],
  ['(r) => r.flag.or(!isLarge(r))', NOT],
  ['(r) => r.flag.eq(0).eq(!r.flag)', NOT],
  ["(r) => r.a.ensure(options.on, 'no').gt(15)", /lit\(true\)/],
  ['(r) => { r.a.checkBounds(0, 15); return r.flag; }', /const a = \w+\.a\.checkBounds/],
  ['(r) => { r.a.checkBounds(0, 15).add(1); return r.flag; }', /const a = \w+\.a\.checkBounds/],
  ["(r) => { r.a.ensure(r.flag, 'no'); return r.flag; }", /const a = \w+\.a\.ensure/],
  ['(r) => (options.on && r.a.lt(15)) || r.a.gt(35)', OR],
  ['(r) => (net(r) ?? 0).gt(15)', COALESCE],
  ['(r) => (net(r) || 0).gt(15)', COALESCE],
  ['(r) => (tests(r).large ? r.flag : isSmall(r))', WHEN],
  ['(r) => { const odd = (x) => x.lt(15) || x.gt(35); return odd(r.a); }', OR],
  ['(r) => { return odd(r); function odd(q) { return q.a.lt(15) || q.a.gt(35); } }', OR],
  ['(r) => [10, 40].reduce((c, k) => c || r.a.eq(k), false)', OR],
  ['(r) => isVip(r) && isLarge(r)', AND],
  ['(r) => isVip(r) || isLarge(r)', OR],
  ['(r) => isVip(r) || r.a.gt(0).eq(true)', OR],
  ['(r) => (isVip(r) ? r.a : lit(0)).gt(15)', WHEN],
  ['(r) => r.a.gt(rowIndex() === 0 ? 1 : 2)', EQ],
  ['(r) => (when(r.flag, r.a, null) ?? 0).gt(15)', COALESCE],
  ['(r) => (lookup(Int32Array.of(1, 2), r.flag) ?? 0).gt(1)', COALESCE],
  ['(r) => [r.flag, r.a].map((x) => x ?? 0)[1].gt(15)', COALESCE],
  ['(r) => { let v = r.a; for (const x of [r.a]) v = v.add(x || 0); return v.gt(15); }', COALESCE],
  ['(r) => { let v = r.a; if (v === null) v = lit(0); return v.gt(15); }', /isNull/],
  ['(r) => { let v; v = r.flag; return v ? isLarge(r) : isSmall(r); }', WHEN],
  ['(r) => { const [a] = [r.a], o = { a }; return (o.a ?? 0).gt(15); }', COALESCE],
  ['({ a = 0 }) => a.gt(15)', COALESCE],
  ['(...args) => args[0].flag || args[0].a.gt(15)', OR],
  ['(r) => r.a.gt(new Map().get(r.s) ?? 1)', COALESCE],
  ["(r) => r.a.gt(['x'].includes(r.s) ? 0 : 2)", WHEN],
  ['(r) => r.a.gt(new Set().has(r.s) ? 0 : 2)', WHEN],
  ['(r) => r.a.gt(r.s.length > 0 ? 0 : 2)', WHEN],
  ['(r) => r.a.gt(Object.is(r.a, null) ? 0 : 2)', WHEN],
  ['(r) => r.a.gt(Boolean(r.flag) ? 0 : 2)', WHEN],
  ['(r) => r.a?.lt(15) || r.a?.gt(35)', OR],
  ['(r) => (r?.a?.abs() ?? 0).gt(15)', COALESCE],
  [
    '(r) => { options.hits++; return (options.hits++, r.a.lt(15)) || (options.hits++, r.a.gt(35)); }',
    OR,
  ],
  ["(r) => { r.a.cast('i8'); return r.flag; }", /const a = \w+\.a\.cast/],
  ['(r) => { if (r[options.name] === undefined) throw new Error(); return r.flag; }', /name in r/],
  ['(r) => r.a.gt(r.s == null ? 0 : 2)', /JavaScript's == /],
  ['() => true', /lit\(true\)/],
  ['(r) => { dropCheck(r); return r.flag; }', /the check checkBounds/],
])('%s is a TypeError that says %p', async (text, advice) => {
  for (const callback of formsOf(text)) {
    expect(await failureOf(() => kept(callback))).toMatchObject({
      name: 'TypeError',
      code: 'ERR_INVALID_ARG_TYPE',
      message: expect.stringMatching(advice),
    });
  }
});

test.each([
  "(r) => r.price.mul(options.rate || '0.19').gt('0.50')",
  '(r) => r.a.gt(options.least ?? 25)',
  "(r) => r[options.key || 'a'].gt(25)",
  '(r) => options.test || r.a.gt(25)',
  '(r) => options.custom?.(r) ?? r.a.gt(25)',
  '(r) => (options.on ? r.a.gt(25) : r.flag)',
  '(r) => { if (!options.off) return r.a.gt(25); return r.flag; }',
  "(r) => ('b' in r ? r.b : r.a).gt(25)",
  "(r) => { const a = Object.keys(r).includes('b') || Object.hasOwn(r, 'a'); return r.a.gt(a ? 25 : 0); }",
  '(r) => { const named = { b: r.flag }; return (named[options.name] ?? r.a).gt(25); }',
  '(r) => r?.a?.gt(25)',
  '(r) => r.a.gt(25).and(r.s.ne("r.a || r.b")) /* r.a || r.b */',
  '(r) => r.a.gt(/r.a || r.b/.test(`r.a || ${options.none || 1}`) ? 25 : 0)',
  '(r) => r.a.gt([{}].map((r) => r.a || 25)[0])',
  '(r) => { { const options = r.a; String(options.name); } return r.a.gt(options.least || 25); }',
  '(r) => { let c; for (const n of [30, 40]) c = c ? c.or(r.a.eq(n)) : r.a.eq(n); return c; }',
  '(r) => { let c = null; if (options.off) c = r.flag; return c ?? r.a.gt(25); }',
  '(r) => { if (options.off) { var c = r.flag; } return c ?? r.a.gt(25); }',
  '((r) => r.a.gt(options.least || 25)).bind(null)',
  '(r) => r.a.gt(25).and(lit(options.on))',
  '(r) => when(lit(true), r.a.checkBounds(0, 40), 0).gt(25)',
  '(r) => r.a.cumsum({ by: r.a.gt(15) }).gt(25)',
  '(r) => r.a.checkBounds(null, null).gt(25)',
  '(r) => line(r).net.gt(25)',
  '(r) => { const l = lit; return (options.on && r.a.gt(25)) || l(true); }',
  '(r) => (options.on && r.a.gt(25)) || lit(true)',
  '(r) => { let c; if (options.on) c = r.a.gt(25); return c ?? lit(true); }',
  '(r) => { let c; for (const n of [5, 25]) c = c?.and(r.a.gt(n)) ?? r.a.gt(n); return c; }',
  '(r) => [5, 25].map((n) => r.a.gt(n)).reduce((all, c) => (all ? all.and(c) : c), null)',
  '(r) => { const all = [r.a.gt(25)]; return all.length === 0 ? lit(true) : all[0]; }',
  '(r) => [{ e: r.a, cap: null }].map((t) => (t.cap === null ? t.e : t.e.least(t.cap)))[0].gt(25)',
  "(r) => { const f = (x, n = 25) => (typeof x === 'string' ? r[x] : x).gt(n); return f('a').and(f(r.a)); }",
  '(r) => { const count = () => 0; return r.a.gt(count() || 25); }',
])('%s works', async (text) => {
  for (const callback of formsOf(text)) expect(await kept(callback)).toEqual([30, 40]);
});

test('every kind of callback is looked at, and the error names it', async () => {
  const lost = (r) => ({ x: isLarge(r) && isSmall(r) });
  const calls = {
    select: () => table.select(lost),
    groupBy: () => table.groupBy(lost).aggregate(() => ({ n: count() })),
    aggregate: () => table.aggregate((r) => ({ x: r.a.sum() || 0 })),
  };
  for (const [where, call] of Object.entries(calls)) {
    expect((await failureOf(call)).message).toMatch(new RegExp(`^${where}: .*JavaScript's`));
  }
});

test('a helper may give more values than each use of it needs', async () => {
  const totals = await table.aggregate((r) => ({ net: line(r).net.sum(), tax: line(r).tax.sum() }));
  expect(totals).toEqual({ net: 100n, tax: 40n });
});

test('a callback that passed is looked at again once a name in it gives an expression', async () => {
  const run = (rowIndex) => kept((r) => r.a.gt(rowIndex() || 25));
  expect(await run(() => 0)).toEqual([30, 40]);
  expect((await failureOf(() => run(rowIndex))).message).toMatch(OR);
});

test('a private method is read too', async () => {
  class Report {
    #least = 35;
    #keep(r) {
      return r.a.gt(35) || r.a.lt(15);
    }
    callbacks = [this.#keep, (r) => r.a.gt(this.#least) || r.flag];
  }
  for (const callback of new Report().callbacks) {
    expect((await failureOf(() => kept(callback))).message).toMatch(OR);
  }
});

test('a formula that a callback starts has its own conditions', async () => {
  let inner;
  const outer = await kept((r) => {
    const large = isLarge(r);
    inner = kept(isSmall);
    return large;
  });
  expect([outer, await inner]).toEqual([[40], [10]]);
});

test('a stream with no batches loses no condition', async () => {
  const first = (r) => ({ x: when(rowIndex().eq(0), r.a, r.b).sum() });
  expect(await from([]).aggregate(first)).toEqual({ x: null });
});

test('the parser is loaded only for a callback that holds an operator', () => {
  const { value } = inChild(async ({ from }) => {
    const isLoaded = () => require.resolve('acorn') in require.cache;
    const numbers = from({ a: Int32Array.of(1) });
    await numbers.select((r) => ({ x: r.a.gt(0) }));
    const before = isLoaded();
    await numbers.select((r) => ({ x: r.a.gt(process.env.NO_SUCH_LIMIT || 0) }));
    return [before, isLoaded()];
  });
  expect(value).toEqual([false, true]);
});
