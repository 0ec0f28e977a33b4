'use strict';

const { figure, inProcess, median, race, within } = require('../measure');
const { timesIn } = require('../queries/months');

async function byMonth({ queue }, zones) {
  const [own, utc] = [timesIn(zones), timesIn(['UTC'])];
  for (const { countByMonth, verify } of [own, utc]) verify(await countByMonth({ queue }));
  const times = await race({
    ours: () => own.countByMonth({ queue }),
    'in UTC': () => utc.countByMonth({ queue }),
  });
  const firsts = Array.from({ length: 3 }, () => inProcess('first-zone.js', ...zones));
  const ratios = [
    within('in UTC', times.ours, times['in UTC']),
    figure('first use', median(firsts.map(({ ms }) => ms)), 'ms'),
    figure('its longest stall', median(firsts.map(({ stall }) => stall)), 'ms', { most: 20 }),
  ];
  return { times, ratios };
}

/** What time zones cost, in a process that has used them and in one that has not. */
module.exports = async function times(bench) {
  await bench.row('a million times by month in a zone', () => byMonth(bench, ['Europe/Berlin']));
  await bench.row('a million times by month in 400 zones', () =>
    byMonth(bench, Intl.supportedValuesOf('timeZone').slice(0, 400)),
  );
};
