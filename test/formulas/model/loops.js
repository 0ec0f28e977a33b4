'use strict';

// A loop takes each row through some stages. A stage is a function of the row's Visit. It gives true if
// the row goes on, false if it is left out, or else why it fails.

const { failed } = require('../../conformance/model/types');
const { RUNNING, among } = require('./expressions');
const { Visit } = require('./visit');

/** The loops of one call. `rows` are those that the last loop kept, each as { row, index }. */
class Loops {
  failures = [];
  states = new Map();
  #stages = [];
  #limits = [];
  #hasRunning = false;

  constructor(rows, skipsFailures) {
    this.rows = rows.map((row, index) => ({ row, index }));
    this.skipsFailures = skipsFailures;
  }

  /** Whether a failure later in this loop would change the values of the stages so far. */
  get canBeUndone() {
    return this.skipsFailures && this.#hasRunning;
  }

  add(stage) {
    this.#stages.push(stage);
  }

  /** Adds a stage that computes `parts`, each { node, name }, and hands their values to `use`. */
  compute(parts, use) {
    const nodes = parts.map(({ node }) => node);
    // A running value follows every row that comes this far, even from a branch that is not taken.
    const running = among(RUNNING, nodes);
    this.#hasRunning ||= running.length > 0;
    this.add((visit) => {
      running.forEach(visit.get);
      const values = nodes.map(visit.contribution);
      const bad = values.findIndex(failed);
      return bad < 0 ? use(values, visit) : { ...values[bad], output: parts[bad].name };
    });
  }

  /** Gives a Map that will hold the values of `parts` by the index of each row that gets this far. */
  collect(parts) {
    const collected = new Map();
    this.compute(parts, (values, { index }) => Boolean(collected.set(index, values)));
    return collected;
  }

  limit(count) {
    const limit = { left: count };
    this.#limits.push(limit);
    this.add(() => limit.left-- > 0);
  }

  #take(visit) {
    if (visit.row.bad) return { kind: 'domain', badColumn: visit.row.bad.column };
    for (const stage of this.#stages) {
      const outcome = stage(visit);
      if (outcome !== true) return outcome;
    }
    return true;
  }

  /** Runs the loop, and begins the next. After a failure that rejects the call, no rows are left. */
  end() {
    let kept = [];
    for (const each of this.rows) {
      if (this.#limits.some(({ left }) => left === 0)) break;
      const visit = new Visit(each, this.states);
      const outcome = this.#take(visit);
      if (outcome === true) kept.push({ row: visit.row, index: each.index });
      if (typeof outcome === 'boolean') {
        for (const update of visit.updates) update();
        continue;
      }
      this.failures.push({ ...outcome, index: each.index });
      if (this.skipsFailures) continue;
      kept = [];
      break;
    }
    [this.rows, this.#stages, this.#limits, this.#hasRunning] = [kept, [], [], false];
  }
}

module.exports = { Loops };
