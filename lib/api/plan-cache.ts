// Keeps an eager function's latest programs, so that a call like an earlier one builds nothing.

const MOST_PLANS = 16;

function isSame(a: unknown[], b: unknown[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return true;
}

/** A key lists all that a plan depends on. Its items are compared by identity. */
export class PlanCache<Plan> {
  private readonly entries: { key: unknown[]; plan: Plan }[] = [];

  get(key: unknown[]): Plan | undefined {
    for (const entry of this.entries) if (isSame(entry.key, key)) return entry.plan;
    return undefined;
  }

  set(key: unknown[], plan: Plan): void {
    if (this.entries.unshift({ key, plan }) > MOST_PLANS) this.entries.pop();
  }
}
