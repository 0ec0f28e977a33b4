// Long work that only JavaScript can do is done in slices, between which the event loop gets a turn.

const LONGEST_TURN_MS = 4;

/** The monotonic clock, without the cost of loading perf_hooks. */
const now = (): number => process.uptime() * 1000;

export class Pace {
  private turnBegan = now();

  constructor(private readonly signal?: AbortSignal) {}

  /** Whether the work so far has held the event loop for long enough. */
  get isDue(): boolean {
    return now() - this.turnBegan > LONGEST_TURN_MS;
  }

  /** Gives the event loop a turn. It rejects if the signal is aborted by then. */
  async rest(): Promise<void> {
    await new Promise((resume) => setImmediate(resume));
    if (this.signal?.aborted) throw this.signal.reason;
    this.turnBegan = now();
  }
}
