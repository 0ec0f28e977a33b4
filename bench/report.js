'use strict';

const rounded = (value) => String(Number(value.toPrecision(3)));

function isMet({ value, least = -Infinity, most = Infinity }) {
  return value >= least && value <= most;
}

function describe(ratio) {
  const { against, kind, value, least, most } = ratio;
  const phrases = {
    within: `${value.toFixed(2)}x the time of ${against}`,
    faster: `${value.toFixed(2)}x the speed of ${against}`,
    '%': `${value.toFixed(1)}% of ${against}`,
  };
  const target = least ?? most;
  const verdict = target === undefined ? '' : ` [${isMet(ratio) ? 'meets' : 'MISSES'} ${target}]`;
  return (phrases[kind] ?? `${against} ${rounded(value)} ${kind}`) + verdict;
}

function line({ work, times, ratios, note }) {
  const medians = Object.entries(times).map(([name, time]) => `${name} ${rounded(time)}`);
  const figures = `${ratios.map(describe).join('; ')}  (ms: ${medians.join(', ')})`;
  return `  ${work.padEnd(33)} ${figures}${note ? `\n${' '.repeat(36)}${note}` : ''}`;
}

module.exports = { isMet, line, rounded };
