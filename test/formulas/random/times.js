'use strict';

// Draws times, and the expressions that take or give them. Each function takes the callback's Draw.

const { make } = require('../model/expressions');
const { DATE, timeType } = require('../model/times');
const { STRING, TYPES } = require('../model/types');

const ZONES = ['Australia/Lord_Howe', 'America/St_Johns', 'UTC', '-03:30'];
const UNITS = ['s', 'ms', 'ms', 'us', 'ns'];
const FIELDS = ['year', 'month', 'day', 'weekday', 'daysInMonth'];

const timestampOf = (draw, unit = draw.pick(UNITS)) =>
  timeType('timestamp', unit, draw.pick([...ZONES, undefined]));

const instantType = (draw) => (draw.oneIn(4) ? DATE : timestampOf(draw));

const anyTimeType = (draw) =>
  draw.oneIn(5) ? timeType('duration', draw.pick(UNITS)) : instantType(draw);

function zoneColumn(draw) {
  const [nullable, hasBad] = [draw.oneIn(3), draw.oneIn(3)];
  const choices = hasBad ? [...ZONES, 'Mars/Olympus'] : ZONES;
  const name = `zone_${hasBad ? 'b' : 'a'}${nullable ? 'n' : ''}`;
  return make('column', [], { type: STRING, nullable, name, choices });
}

/** `truncate` or `extract`, in the type's own zone, in one that is named, or in each row's. */
function onCalendar(draw, op, part, source, type, depth) {
  const args = [draw.any(source, depth)];
  if (!source.zone || draw.oneIn(3)) return make(op, args, { part, type });
  if (draw.oneIn(2)) return make(op, args, { part, type, timeZone: draw.pick(ZONES) });
  return make(op, [...args, zoneColumn(draw)], { part, type });
}

function drawField(draw, depth) {
  const source = instantType(draw);
  const field = draw.pick(source === DATE ? FIELDS : [...FIELDS, 'hour']);
  return onCalendar(draw, 'extract', field, source, TYPES.i32, depth);
}

function drawTime(draw, type, depth) {
  if (type === DATE) {
    const period = draw.pick(['day', 'week', 'month', 'quarter', 'year']);
    return onCalendar(draw, 'truncate', period, instantType(draw), DATE, depth);
  }
  if (type.time === 'timestamp' && draw.oneIn(2))
    return onCalendar(draw, 'truncate', draw.pick(['hour', 'minute']), type, type, depth);
  if (type.time === 'duration' && draw.oneIn(2)) {
    const instant = timestampOf(draw, type.unit);
    const args = [draw.any(instant, depth), draw.operand(instant, depth)];
    return make('shift', args, { name: 'sub', type });
  }
  const args = [draw.any(type, depth), draw.operand(timeType('duration', type.unit), depth)];
  return make('shift', args, { name: draw.pick(['add', 'sub']), type });
}

module.exports = { UNITS, ZONES, anyTimeType, drawField, drawTime };
