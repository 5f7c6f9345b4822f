// Under sampling, C knows that the next few ticks will go untimed. Its code leaves the processor's
// caches between ticks, so calling it in each would cost more than a budget allows. The calls wait
// here, and are made together, each with the clock put back.

export class Rest {
  /** How many more ticks can be put off. */
  ticksLeft = 0;
  /** The time of the latest call, for one whose own does not matter. */
  latestMs = 0;
  #waiting: {ms: number; call: () => void}[] = [];
  #pastMs: number | undefined;

  /** The clock that C reads. */
  now(): number {
    return this.#pastMs ?? performance.now();
  }

  /** Makes the call, as of that time: later if C is at rest, and otherwise at once. */
  soon(call: () => void, ms = this.now()): void {
    this.#waiting.push({ms: (this.latestMs = ms), call});
    if (this.ticksLeft === 0) this.end();
  }

  /** Makes the calls that wait. Returns whether there were any. */
  end(): boolean {
    this.ticksLeft = 0;
    if (this.#waiting.length === 0) return false;
    for (const {ms, call} of this.#waiting.splice(0)) {
      this.#pastMs = ms;
      call();
    }
    this.#pastMs = undefined;
    return true;
  }
}
