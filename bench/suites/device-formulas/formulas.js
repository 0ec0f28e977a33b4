'use strict';

// Times one formula of queries.js: compiled, interpreted, and in PyTorch.

const { from, Queue } = require('safe-sycl');
const { faster, figure, median, once, race, within } = require('../../measure');
const { mapColumns } = require('../../queries/tables');
const { rounded } = require('../../report');
const { assertSame, bytesIn, digestOf } = require('./answers');
const { CALLS } = require('./resident');

const MODES = ['compiled', 'interpreted'];
const [WARMING_CALLS, WATCHED_CALLS] = [3, 9];
const hostQueue = once(() => new Queue('host:0'));

function free(answer) {
  for (const output of Object.values(answer)) output.dispose?.();
}

/** What `onTiming` shows that makes a time other than what its name says. */
function surprisesIn(stages, mode, { isSingle }) {
  const surprises = stages.flatMap(({ kind, device, compiled }) => {
    if (device === 'host:0') return `The ${mode} call USED THE HOST.`;
    if (kind !== 'program' || isSingle || compiled === (mode === 'compiled')) return [];
    return `The ${mode} call had a stage that was ${compiled ? 'COMPILED' : 'NOT COMPILED'}.`;
  });
  return [...new Set(surprises)];
}

/** The stages come from calls of their own, so that listening adds nothing to the timed ones. */
async function timeOurs(query, mode, queue, columns, wanted) {
  const table = await from(columns).upload(queue);
  const other = query.other && (await from(query.other()).upload(queue));
  const call = async (options = {}) => free(await query.formula(table, options, other));
  try {
    for (let i = 0; i < WARMING_CALLS; i++) {
      await call();
      if (mode === 'compiled') await queue.compiled();
    }
    const { ms } = await race({ ms: call }, query.calls ?? CALLS);
    const calls = [];
    for (let i = 0; i < (query.calls ?? WATCHED_CALLS); i++) {
      await call({ onTiming: ({ stages }) => calls.push(stages) });
    }
    const answer = await query.formula(table, {}, other);
    await assertSame(mode, answer, wanted).finally(() => free(answer));
    const stagesMs = median(calls.map((stages) => stages.reduce((sum, { ms }) => sum + ms, 0)));
    return { ms, stagesMs, surprises: surprisesIn(calls.flat(), mode, query) };
  } finally {
    table.dispose();
    other?.dispose();
  }
}

/** The time of PyTorch's quickest right form, eager and compiled, and what there is to say of them. */
async function timePeers(data, { peer, reads, rows, standIn, note }, wanted) {
  const forms = peer ? await data.inPytorch(peer, standIn?.reads ?? reads, rows) : [];
  const digests = mapColumns(wanted, (output) => once(() => digestOf(output)));
  const [times, notes] = [{}, forms.length > 0 ? [standIn?.why ?? note ?? []].flat() : []];
  for (const { who, ms, answer, error } of forms) {
    if (error) notes.push(`A form of ${who} FAILED: ${error}`);
    else if (!standIn && Object.keys(answer).some((name) => answer[name] !== digests[name]()))
      notes.push(`A form of ${who} has a WRONG ANSWER, and is left out.`);
    else times[who] = Math.min(times[who] ?? Infinity, ms);
  }
  return { times, notes };
}

function ratiosOf(ours, peers, { shares = [], most, pytorch }) {
  const ratios = MODES.flatMap((mode, i) => {
    const { ms, share } = ours[mode];
    // A call on a few rows has no share, and a target only once it is compiled.
    if (!share)
      return figure(mode, 1000 * ms, 'µs', { most: i === 0 ? most && 1000 * most : undefined });
    return [
      figure(`bandwidth ${mode}`, share, '%', { least: shares[i] }),
      most ? figure(mode, ms, 'ms', { most }) : [],
      pytorch && peers.PyTorch ? within(`PyTorch, ${mode}`, ms, peers.PyTorch, pytorch) : [],
    ].flat();
  });
  const speeds = Object.entries(peers).map(([peer, ms]) => faster(peer, ours.compiled.ms, ms));
  return [...ratios, ...speeds];
}

/** A row of the report. A share counts every column that is read and the answer, once each. */
async function measureFormula({ gpu }, data, query) {
  const { reads, rows, formula, table = (columns) => columns } = query;
  const bandwidth = await data.bandwidth();
  const batches = data.onHost(reads, rows).map(table);
  const wanted = await formula(from(batches), { queue: hostQueue() }, query.other?.());
  const bytes = batches.length * bytesIn(batches[0]) + bytesIn(wanted);
  const columns = await data.onDevice(reads, rows);
  const ours = {};
  for (const mode of MODES) {
    ours[mode] = await timeOurs(query, mode, data.queues[mode], table(columns[mode]), wanted);
    if (!rows) ours[mode].share = (100 * bytes) / ours[mode].ms / bandwidth;
  }
  const peers = await timePeers(data, query, wanted);
  const inStages = MODES.map(
    (mode) => `${rounded(ours[mode].stagesMs)} of ${rounded(ours[mode].ms)} ms ${mode}`,
  );
  const notes = [
    `${rounded(bytes / (rows ?? data.rows))} bytes a row. In stages: ${inStages.join(', ')}.`,
    ...MODES.flatMap((mode) => ours[mode].surprises),
    ...peers.notes,
  ];
  return {
    times: { ours: ours.compiled.ms, interpreted: ours.interpreted.ms, ...peers.times },
    ratios: ratiosOf(ours, peers.times, gpu ? query.targets : {}),
    note: notes.join(' '),
    modes: ours,
  };
}

module.exports = { measureFormula, MODES };
