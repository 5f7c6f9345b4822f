// Animation-frame ticks. They end a device's frames once it has drawn to a canvas, or submitted
// during one: a spinner beside a compute job says nothing of that job's frames.
// What runs once a tick is never optimised by the engine, so it does without iterators.
import {ticks} from '../cadence.js';
import {clock} from '../rest.js';
import {Activity} from '../timing.js';
import {running, type Watched} from '../watched.js';
import type {Hook, Undo} from './patch.js';

/** A tick that takes longer to come, than one at 60 Hz does, was held up. */
const PROMPT_MS = 17;
/** A loop that awaits the tick does its work in a microtask, one more for each function between. */
const MICROTASKS = 8;

let latestTime = -1;
let ownAskedIn = 0;
/** Who has asked for the next tick. Where the page has not, gpulap does for a while. */
let pageAsking = false;
let asking = false;
/** Since when a tick has been awaited; undefined while ticks have stopped. */
let awaitedSinceMs: number | undefined;

function animate(watched: Watched): void {
  if (watched.animated) return;
  watched.animated = true;
  watched.c.sawAnimation();
}

/** Two ticks can have one time, but a callback never runs in the tick that asked for it. */
function tick(time: number, askedIn: number): void {
  if (time === latestTime && askedIn !== ticks.count) return;
  latestTime = time;
  const now = clock.now();
  ticks.count++;
  ticks.freeUntilMs = Math.min(now, (awaitedSinceMs ?? now) + PROMPT_MS);
  ticks.latestMs = awaitedSinceMs = now;
  pageAsking = false;
  for (let at = 0, watched; (watched = running[at++]);)
    if (watched.animated) watched.cadence.sawTick();
}

function awaitTick(): void {
  awaitedSinceMs ??= ticks.freeUntilMs = clock.now();
}

function askForTick(): void {
  if (asking || pageAsking) return;
  awaitTick();
  asking = true;
  ownAskedIn = ticks.count;
  try {
    requestAnimationFrame(ownCallback);
  } catch {
    // Some workers have no ticks.
  }
}

function keepTicking(): void {
  if (asking || pageAsking) return;
  if (running.some(({cadence}) => cadence.needsTicks)) askForTick();
  else awaitedSinceMs = undefined;
}

export function ownCallback(time: number): void {
  const pageGoesOn = pageAsking;
  tick(time, ownAskedIn);
  asking = false;
  for (const watched of running) if (!watched.wasBusy) stayBusy(watched);
  if (!pageGoesOn) keepTicking();
}

/** Before new work. Returns whether it is in a timed frame. */
export function beginWork(watched: Watched): boolean {
  if (ticks.inCallback) watched.cadence.endHeldFrame();
  else if (watched.animated) askForTick();
  return watched.endIfReadBack();
}

export function sawCanvasFrame(watched: Watched): void {
  animate(watched);
  beginWork(watched);
  watched.cadence.sawDraw();
}

export function sawSubmit(watched: Watched, passes: number): void {
  watched.cadence.sawSubmit(passes);
  watched.awaits.sawSubmit();
  if (ticks.inCallback || watched.options.frameOn === 'tick') animate(watched);
}

/** The end of a callback will say as much. */
export function stayBusy(watched: Watched): void {
  if (!ticks.inCallback && watched.animated) watched.sawBusy();
}

function endCallback(isAsync: boolean, microtasks: number): void {
  for (let at = 0, watched; microtasks > 0 && (watched = running[at++]);)
    if (watched.cadence.quietTicks > 0)
      return queueMicrotask(endCallback.bind(undefined, isAsync, microtasks - 1));
  ticks.inCallback = false;
  for (let at = 0, watched; (watched = running[at++]);) {
    if (!watched.animated) continue;
    const {cadence} = watched;
    const began = cadence.callbackBegan;
    cadence.isAsync ||= isAsync && cadence.quietTicks === 0;
    watched.tell();
    // A page may tick on for hours without drawing, all in one frame.
    if (began && cadence.quietTicks < 2)
      watched.endCpu('animation callback', began, Activity.other);
    else watched.sawBusy();
  }
  keepTicking();
}

function runCallback(callback: (time: number) => unknown, askedIn: number, time: number): void {
  tick(time, askedIn);
  ticks.inCallback = true;
  for (let at = 0, watched; (watched = running[at++]);) {
    const {animated, cadence} = watched;
    if (animated) cadence.sawCallback();
    cadence.callbackBegan = (watched.timing || cadence.heldAt > 0) && watched.mark();
    if (!cadence.callbackBegan && animated && (watched.options.frameOn ?? 'tick') === 'tick')
      watched.untold ??= {passes: 0, encoders: 0};
  }
  let result;
  try {
    result = callback(time);
  } finally {
    // To follow the promise would hide its rejection from the page.
    endCallback(result !== undefined && result instanceof Promise, MICROTASKS);
  }
}

export function hookTicks(hook: Hook, undos: Undo[]): void {
  hook<typeof globalThis, [FrameRequestCallback]>(
    globalThis,
    'requestAnimationFrame',
    real =>
      function (...args) {
        const callback = args[0];
        if (typeof callback !== 'function' || callback === ownCallback)
          return real.apply(this, args);
        const askedIn = ticks.count;
        awaitTick();
        pageAsking = true;
        return real.call(this, time => runCallback(callback, askedIn, time));
      }
  );
  hook(
    globalThis,
    'cancelAnimationFrame',
    real =>
      function (...args) {
        real.apply(this, args);
        pageAsking = false;
        keepTicking();
      }
  );
  const {document} = globalThis as Partial<typeof globalThis>;
  const onChange = (): void => running.forEach(watched => watched.c.sawVisibility());
  document?.addEventListener('visibilitychange', onChange);
  undos.push(() => document?.removeEventListener('visibilitychange', onChange));
}
