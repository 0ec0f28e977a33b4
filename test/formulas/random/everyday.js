'use strict';

// Expressions such as most programs have: on integers and short decimals, with no nulls. A device
// runs these in one pass, in a kernel that the general draw would seldom reach.

const { nodesOf } = require('../model/expressions');
const { decimal, isDecimal } = require('../model/types');
const { Draw, columnOf } = require('./expressions');

const UNUSUAL = [
  'cumsum',
  'previous',
  'rowIndex',
  'isIn',
  'orNull',
  'countDistinct',
  'first',
  'last',
];
const OPERATIONS = ['add', 'sub', 'mul', 'div', 'mod', 'mulDiv', 'neg', 'abs', 'least', 'greatest'];

const isUnusual = ({ op, name, type, value, nullable }) =>
  UNUSUAL.includes(op) ||
  (op === 'apply' && !OPERATIONS.includes(name)) ||
  type.float ||
  type.time ||
  type.scale > 12 ||
  nullable ||
  value === null;

class EverydayDraw extends Draw {
  numberType = () => this.exactType();
  column = (type) => columnOf(this.settled(type), this.pick(['a', 'b']));

  constructor(random) {
    super(random);
    const { rounded } = this;
    this.rounded = () => ({ ...rounded(), scale: this.pick([0, 2, 4]) });
  }

  settled(type) {
    if (!isDecimal(type) || type.scale !== undefined) return type;
    return decimal(this.pick([4, 9, 15, 18, 38]), this.pick([0, 1, 2, 2, 4]));
  }
}

const isEveryday = (root) => ![...nodesOf([root])].some(isUnusual);

module.exports = { EverydayDraw, isEveryday };
