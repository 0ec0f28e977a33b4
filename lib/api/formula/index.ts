// What stands behind the public functions of formulas.

export { builder } from '../../program/expression';
export { count, lit, rowIndex, when } from '../../program/functions';
export { lookup } from './lookup';
export { PLAIN } from './plain';
export { tableOver } from './table';
