// One call of `select` or `aggregate`: it opens the tables, plans their steps, and runs the plan.

import type { Feed, Rows } from './feeds/feed';
import type { ResultForm } from './formula';
import type { Run, RunResults, RunSettings } from './run';
import { Call } from './steps/call';
import { Plan } from './steps/plan';

/** Adds itself to a plan. One that has an `other` table is given the plan of that. */
export interface Step {
  other?: Chain;
  add(plan: Plan, other: Plan): void;
}

/** A table: some rows, and what is done with them. */
export interface Chain {
  rows: Rows;
  steps: readonly Step[];
}

/** Adds the results to a plan that has its steps, and returns what makes the call's answer. */
export type Planner<Answer> = (
  plan: Plan,
) => (ended: RunResults, run: Run) => Answer | Promise<Answer>;

/** The `origin` is that of the first batch, if there was one. */
export interface AnswerAndOrigin<Answer> {
  answer: Answer;
  origin: object | undefined;
}

/** A table, and then each that is joined to it. */
const chainsIn = (chain: Chain): Chain[] => [
  chain,
  ...chain.steps.flatMap(({ other }) => (other ? chainsIn(other) : [])),
];

/** `feeds` go by `chainsIn`, and are taken from the list. */
function planOf(call: Call, { steps }: Chain, feeds: Feed[], isJoined: boolean): Plan {
  const plan = new Plan(call, feeds.shift() as Feed, isJoined);
  for (const step of steps)
    step.add(plan, step.other ? planOf(call, step.other, feeds, true) : plan);
  return plan;
}

export async function runQuery<Answer>(
  { where, form, planner }: { where: string; form: ResultForm; planner: Planner<Answer> },
  chain: Chain,
  settings: RunSettings,
): Promise<AnswerAndOrigin<Answer>> {
  const call = new Call(where, form, settings);
  const feeds: Feed[] = [];
  let isRefused = false;
  try {
    // All are opened first, so that all are closed if one fails to start.
    for (const { rows } of chainsIn(chain)) feeds.push(rows.open(call));
    for (const feed of feeds) {
      // A table that does not wait is not awaited, so that its first job keeps its place in line.
      const starting = feed.start?.();
      if (starting) await starting;
    }
    isRefused = true;
    const plan = planOf(call, chain, [...feeds], false);
    const finish = planner(plan);
    isRefused = false;
    const origin = plan.feed.types?.origin;
    return { answer: await finish(...(await plan.run())), origin };
  } finally {
    call.close();
    for (const feed of feeds) if (feed.close) await feed.close(isRefused);
  }
}
