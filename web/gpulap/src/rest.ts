// C often knows how the next few frames will be timed, or that they will not be. Its code leaves the
// processor's caches between a page's submits, so a call to it for each costs many times what it
// does in a row with others. The calls wait here, and are made together, with the clock put back.

/** To look the global up takes longer than to read the clock. */
export const clock = performance;

/** A page may go on with its work while no tick comes. */
const MOST_CALLS = 4096;

export class Rest {
  /** How many frames' calls can be put off, from the open one on. */
  framesLeft = 0;
  /** The time of the latest call, for one whose own does not matter. */
  latestMs = 0;
  /** What the clock says during a call that was put off; else negative. */
  pastMs = -1;
  readonly #calls: (() => void)[] = [];
  readonly #times: number[] = [];

  /** The clock that C reads. */
  now(): number {
    return this.pastMs < 0 ? clock.now() : this.pastMs;
  }

  /** Makes the call, as of that time: later if C is at rest, and otherwise at once. */
  soon(call: () => void, ms = clock.now()): void {
    this.#times.push((this.latestMs = ms));
    if (this.#calls.push(call) === MOST_CALLS || this.framesLeft <= 0) this.end();
  }

  /** Makes the calls that wait. Returns false if it is called from one of them. */
  end(): boolean {
    if (this.pastMs >= 0) return false;
    const calls = this.#calls;
    if (calls.length === 0) return true;
    try {
      for (let at = 0; at < calls.length; at++) {
        this.pastMs = this.#times[at] as number;
        (calls[at] as () => void)();
      }
    } finally {
      calls.length = this.#times.length = 0;
      this.pastMs = -1;
    }
    return true;
  }
}
