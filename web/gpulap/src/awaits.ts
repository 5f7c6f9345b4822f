// A loop that awaits the device is waiting, though no call of its blocks. The wait runs from when
// its code stops running until the device answers.
import type {Mark, Watched} from './watched.js';

/** Values of gpulap_activity. */
const WAIT = 4;
const STALL = 5;

/** Code goes on after an `await` in a microtask, one more for each function between. */
const MICROTASKS = 32;

export class Awaits {
  #pending = 0;
  #submits = 0;
  #calls = 0;
  /** When the program's code last stopped running; undefined if it may be running. */
  #stopped: Mark | undefined;
  /** Whether the last answer set the program going. If not, it was not held up by the wait. */
  #resumed = false;

  constructor(private readonly watched: Watched) {}

  sawSubmit(): void {
    this.#submits++;
    this.#calls++;
    if (this.#pending > 0) void this.#noteStop();
  }

  /** Gives the promise for the program. A page that animates waits for its ticks instead. */
  follow<Result>(name: string, answer: Promise<Result>): Promise<Result> {
    const {watched} = this;
    if (watched.animated || !watched.timing) return answer;
    const submits = this.#submits;
    this.#pending++;
    this.#calls++;
    void this.#noteStop();
    return answer.finally(() => {
      const calls = this.#calls;
      const forAll = this.#resumed && submits === this.#submits;
      this.#pending--;
      if (this.#stopped) watched.endCpu(name, this.#stopped, forAll ? STALL : WAIT);
      void this.#noteStop().then(() => (this.#resumed = this.#calls > calls));
    });
  }

  async #noteStop(): Promise<void> {
    this.#stopped = undefined;
    for (let left = MICROTASKS; left > 0; left--) await undefined;
    if (this.#pending > 0 && this.watched.active) this.#stopped = this.watched.mark();
  }
}
