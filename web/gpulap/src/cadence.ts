// Which of a page's ticks end a device's frames, and how long the page rests between them.
import type {Mark, Watched} from './watched.js';

/** After so many ticks without work, gpulap asks for no more of its own. */
const WATCHED_TICKS = 30;

/** What hooks/ticks.ts knows of the page's ticks. Times are from performance.now(). */
export const ticks = {
  count: 0,
  latestMs: 0,
  /** Up to when the page's thread was free to draw, had it wanted to. */
  freeUntilMs: 0,
  inCallback: false
};

export class Cadence {
  /** Ticks since its last submit; 0 only if it has had one in this tick. */
  quietTicks = 1;
  /** Whether a frame is expected to end in a draw to a canvas. */
  draws = false;
  /** The buffer that the page last asked to have mapped. */
  mapping: GPUBuffer | undefined;
  /** Whether an async function's tick had a submit, in the open frame. */
  isAsync = false;
  /** The latest tick that would have ended the open frame, had more of it not been expected. */
  heldAt = 0;
  /** Of the page's latest callback, if its frame may be timed. */
  callbackBegan: Mark | false = false;
  #waits = 0;
  #drew = false;
  #hasPasses = false;
  #begunInCallback = false;
  /** Of the quiet ticks, those since the page last waited for the device. */
  #idleTicks = 0;
  #quietSinceMs = Infinity;

  constructor(private readonly watched: Watched) {}

  get needsTicks(): boolean {
    return this.watched.animated && this.#idleTicks < WATCHED_TICKS;
  }

  /** Whether a callback has begun the open frame, and may finish it after an `await`. */
  get #mayGoOn(): boolean {
    return this.#begunInCallback && (this.draws || this.isAsync);
  }

  /** Any tick, even one that only gpulap asked for. It stands for the present after a draw. */
  sawTick(): void {
    this.watched.backend.readbacks.sawTick(this.quietTicks === 0);
    if (this.quietTicks === 0) this.#quietSinceMs = ticks.latestMs;
    const waiting = this.#waits > 0 || this.mapping?.mapState === 'pending';
    this.#idleTicks = waiting ? 0 : this.#idleTicks + 1;
    if (!this.#hasPasses || (this.#drew && !this.isAsync)) this.#endFrame();
    else if (this.#drew) this.heldAt = ticks.count;
    this.quietTicks++;
  }

  /** It may be another loop's, such as a spinner's, so it ends no frame that may still draw. */
  sawCallback(): void {
    if (!this.#hasPasses || this.quietTicks === 0 || this.heldAt === ticks.count) return;
    if (this.#mayGoOn || (this.draws && !this.heldAt)) this.heldAt = ticks.count;
    else this.#endFrame();
  }

  /** For when a later callback brings work, or the page draws again, or the results are wanted. */
  endHeldFrame(): void {
    if (this.heldAt && this.#begunInCallback) this.#endFrame();
    this.heldAt = 0;
  }

  /** A page that is waiting for the device is not at rest. */
  waitFor<Result>(answer: Promise<Result>): Promise<Result> {
    this.#waits++;
    return answer.finally(() => this.#waits--);
  }

  sawDraw(): void {
    if (this.#drew) this.endHeldFrame();
    this.#drew = this.draws = true;
  }

  sawSubmit(passes: number): void {
    if (!this.#mayGoOn) this.#endRest();
    this.quietTicks = this.#idleTicks = 0;
    this.#hasPasses ||= passes > 0;
    this.#begunInCallback ||= passes > 0 && ticks.inCallback;
  }

  /** A rest takes a whole tick in which the page neither submitted nor waited for the device. */
  #endRest(): boolean {
    const ms = ticks.freeUntilMs - this.#quietSinceMs;
    if (this.#idleTicks < 2 || ms <= 0) return false;
    this.#quietSinceMs = ticks.freeUntilMs;
    this.watched.rest.soon(() => this.watched.c.addRest(ms));
    return true;
  }

  #endFrame(): void {
    const hadPasses = this.#hasPasses;
    if (hadPasses) this.draws = this.#drew;
    this.#drew = this.#hasPasses = this.#begunInCallback = this.isAsync = false;
    this.heldAt = 0;
    this.watched.sawTick(hadPasses && !this.#endRest(), ticks.latestMs);
  }
}
