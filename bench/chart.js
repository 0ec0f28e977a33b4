'use strict';

// A bar chart in SVG: for each piece of work, every contender's time.

const { rounded } = require('./report');

const SHOWN = {
  cpu: [
    'steps/month-end billing',
    'csv/CSV by 40 strings',
    'csv/CSV by 200,000 UUIDs',
    'rows/row objects by 40 keys',
    'rows/row objects by 200,000 UUIDs',
    'steps/join, then a total',
    'steps/order by two keys',
    'formulas/TPC-H Q1',
    'formulas/TPC-H Q6',
    'formulas/sum by 1,000 keys',
    'formulas/sum by a million dense keys',
    'formulas/invoice lines',
    'elementwise/i64 mul',
    'peers/i64 mul',
    'peers/i64 sum, money',
  ],
  gpu: [
    ...['TPC-H Q1', 'TPC-H Q6', '100 groups, a rounded product', 'a million dense keys'].map(
      (work) => `device-formulas/${work}`,
    ),
    ...['u8 add', 'i64 mul', 'i128 mul', 'f32 div'].map((work) => `elementwise/${work}`),
  ],
};
const COLOURS = { ours: '#1a7f64', interpreted: '#7fbfae', unchecked: '#9aa4ad' };
const LABELS = {
  ours: 'safe-sycl',
  interpreted: 'the same, interpreted',
  unchecked: 'the same, unchecked',
  Polars: 'Polars (rounds or wraps)',
  PyTorch: 'PyTorch (unchecked)',
};
const [WIDTH, LEFT, LONGEST, ROW] = [760, 180, 490, 17];

function text(x, y, content, style = '') {
  const escaped = content.replace(/[<&]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<text x="${x}" y="${y}" ${style}>${escaped}</text>`;
}

function chart({ device, operandBytes, residentRows, results }) {
  const sizes = {
    csv: 'a million rows',
    rows: 'a million rows',
    steps: '6 million rows',
    'steps/month-end billing': 'a million events',
    formulas: '6 million rows',
    'device-formulas': `${rounded(residentRows / 1e6)} million rows`,
  };
  const rows = SHOWN[device.type].flatMap((shown) =>
    results.filter(({ suite, work }) => `${suite}/${work}` === shown),
  );
  const title = `${device.name}, ${device.computeUnits} compute units`;
  const parts = [
    text(12, 22, title, 'font-weight="bold"'),
    text(12, 40, 'Median time of a whole call; shorter is better. Each group has its own scale.'),
  ];
  let y = 56;
  for (const { suite, work, times } of rows) {
    const size = sizes[`${suite}/${work}`] ?? sizes[suite] ?? `${operandBytes / 2 ** 20} MiB`;
    const slowest = Math.max(...Object.values(times));
    parts.push(text(12, y + 12, `${work} (${size})`, 'font-weight="bold"'));
    y += ROW;
    for (const [name, time] of Object.entries(times)) {
      const length = ((LONGEST * time) / slowest).toFixed(1);
      parts.push(
        text(LEFT - 8, y + 12, LABELS[name] ?? name, 'text-anchor="end"'),
        `<rect x="${LEFT}" y="${y + 1}" width="${length}" height="${ROW - 3}" fill="${COLOURS[name] ?? '#d08a3c'}"/>`,
        text(LEFT + Number(length) + 6, y + 12, `${rounded(time)} ms`),
      );
      y += ROW;
    }
    y += 10;
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...parts,
    '</svg>\n',
  ].join('\n');
}

module.exports = { chart };
