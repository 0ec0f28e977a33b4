'use strict';

// Draws totals, and arithmetic on them. Each function takes the callback's Draw.

const { ROUNDINGS } = require('../../conformance/model/exact');
const { make } = require('../model/expressions');
const { DECIMAL, TYPES, isDecimal } = require('../model/types');
const { anyTimeType } = require('./times');

function fold(draw, ops, type, depth) {
  const op = draw.pick(ops);
  const rounds = op === 'mean' && (isDecimal(type) || (!type.float && draw.oneIn(2)));
  return make(op, [draw.any(type, depth)], rounds ? draw.rounded() : {});
}

function drawTotal(draw, depth) {
  const sums = ['sum', 'sum', 'sum', 'mean', 'min', 'max'];
  if (draw.oneIn(12)) return fold(draw, ['min', 'max'], anyTimeType(draw), depth);
  if (draw.oneIn(6)) {
    return make(draw.pick(['first', 'last', 'countDistinct']), [draw.output(depth)]);
  }
  const type = draw.numberType();
  if (!draw.oneIn(4)) return fold(draw, sums, type, depth);
  const count = () => make('count', draw.oneIn(2) ? [] : [draw.output(depth)]);
  const money = () => fold(draw, sums, DECIMAL, depth);
  const whole = () => fold(draw, ['sum'], draw.integerType(), depth);
  const share = () => make('decimal', [money(), count()], { name: 'div', ...draw.rounded() });
  const name = draw.pick(['add', 'sub']);
  return draw.oneOf(
    count,
    count,
    share,
    () => make('decimal', [money(), money()], { name }),
    () => make('apply', [whole(), whole()], { name: draw.pick([name, 'mul']), type: TYPES.i128 }),
    () => make('required', [money()], { message: 'no rows' }),
    () => make('roundTo', [money(), count()], { rounding: draw.pick(ROUNDINGS) }),
    () => make('coalesce', [money(), draw.literal(DECIMAL, true)]),
    () =>
      make('decimal', [money(), draw.oneOf(money, () => draw.literal(DECIMAL, true))], {
        name: draw.pick(['least', 'greatest']),
      }),
    () =>
      make('ensure', [money(), make('compare', [count(), count()], { name: 'ge' })], {
        message: 'too few',
      }),
    () => make('when', [make('compare', [count(), count()], { name: 'lt' }), share(), money()]),
  );
}

module.exports = { drawTotal };
