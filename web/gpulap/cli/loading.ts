// Tells a checking run when its files have come, so that each run draws the same first frames.
import {setTimeout as sleep} from 'node:timers/promises';
import type {BrowserContext, Request} from 'playwright-core';
import {passing, STILL_MS} from './waiting.js';

/** For a page to decode a file, and to ask for the next. */
const QUIET_MS = 400;
/** A page that loads for longer than this is taken to poll or to stream, and is held no more. */
const PATIENCE_MS = 10_000;
const LOOK_MS = 20;

export class Loading {
  readonly #open = new Set<Request>();
  #changedMs = performance.now();
  #heldMs = -Infinity;
  #gaveUp = false;

  constructor(context: BrowserContext) {
    const note = (request: Request, isOpen: boolean): void => {
      if (request.resourceType() === 'eventsource') return;
      this.#open[isOpen ? 'add' : 'delete'](request);
      this.#changedMs = performance.now();
    };
    context.on('request', request => note(request, true));
    context.on('requestfinished', request => note(request, false));
    context.on('requestfailed', request => note(request, false));
  }

  /** Whether the page may be silent only because its ticks are held, or were until lately. */
  get explainsSilence(): boolean {
    return this.#isBusy || performance.now() - this.#heldMs < STILL_MS;
  }

  get #isBusy(): boolean {
    return !this.#gaveUp && (this.#open.size > 0 || performance.now() - this.#changedMs < QUIET_MS);
  }

  /** The page's `Loaded`, of src/trial/replay.ts. */
  async ended(began: boolean): Promise<boolean> {
    if (began) this.#changedMs = performance.now();
    for (const isLate = passing(PATIENCE_MS); this.#isBusy; this.#gaveUp ||= isLate()) {
      await sleep(LOOK_MS);
      this.#heldMs = performance.now();
    }
    return !this.#gaveUp;
  }
}
