// Animation-frame ticks. They end a device's frames once it has drawn to a canvas, or submitted
// during one: a spinner beside a compute job says nothing of that job's frames.
import {Activity} from '../timing.js';
import {running, type Watched} from '../watched.js';
import type {Hook, Undo} from './patch.js';

let ticks = 0;
let latestTime = -1;
let ownAskedIn = 0;
let inCallback = false;
/** For a page that draws from a timer or an event, gpulap asks for the ticks itself. */
let drewBetweenTicks = false;
let asking = false;

function animate(watched: Watched): void {
  if (watched.animated) return;
  watched.animated = true;
  watched.c.sawAnimation();
}

/** Two ticks can have one time, but a callback never runs in the tick that asked for it. */
function tick(time: number, askedIn: number): void {
  if (time === latestTime && askedIn !== ticks) return;
  latestTime = time;
  ticks++;
  for (const watched of running) {
    if (!watched.animated) continue;
    watched.sawTick(watched.quietTicks === 0);
    watched.quietTicks++;
  }
}

/** Asking again from the callback keeps its place among the page's own. */
function askForTick(): void {
  asking = true;
  ownAskedIn = ticks;
  requestAnimationFrame(ownCallback);
}

function ownCallback(time: number): void {
  tick(time, ownAskedIn);
  asking = false;
  if (drewBetweenTicks) askForTick();
  drewBetweenTicks = false;
}

export function sawCanvasFrame(watched: Watched): void {
  animate(watched);
  drewBetweenTicks ||= !inCallback;
  if (!asking && 'requestAnimationFrame' in globalThis && !inCallback) askForTick();
}

export function sawSubmit(watched: Watched): void {
  watched.quietTicks = 0;
  if (inCallback || watched.options.frameOn === 'tick') animate(watched);
}

/** After a submit. The end of a callback will say as much. */
export function stayBusy(watched: Watched): void {
  if (!inCallback && watched.animated) watched.sawBusy();
}

function endCallback(scopes: {watched: Watched; began: number}[]): void {
  inCallback = false;
  for (const {watched, began} of scopes) {
    if (!watched.active || !watched.animated) continue;
    watched.tell();
    // A page may tick on for hours without drawing, all in one frame.
    if (began >= 0 && watched.quietTicks < 2)
      watched.endCpu('animation callback', began, Activity.other);
    else watched.sawBusy();
  }
}

function runCallback(callback: FrameRequestCallback, time: number, askedIn: number): void {
  tick(time, askedIn);
  inCallback = true;
  const scopes: {watched: Watched; began: number}[] = [];
  for (const watched of running) {
    const {timing, animated, options} = watched;
    scopes.push({watched, began: timing ? watched.c.elapsed() : -1});
    if (!timing && animated && (options.frameOn ?? 'tick') === 'tick')
      watched.untold ??= {passes: 0, encoders: 0};
  }
  try {
    callback(time);
  } finally {
    // A loop that awaits the tick does its work in a microtask, which runs ahead of this one.
    if (scopes.some(({watched}) => watched.quietTicks > 0))
      queueMicrotask(() => endCallback(scopes));
    else endCallback(scopes);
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
        const askedIn = ticks;
        return real.call(this, time => runCallback(callback, time, askedIn));
      }
  );
  const {document} = globalThis as Partial<typeof globalThis>;
  const onChange = (): void => running.forEach(watched => watched.c.sawVisibility());
  document?.addEventListener('visibilitychange', onChange);
  undos.push(() => document?.removeEventListener('visibilitychange', onChange));
}
