// Makes a checking run do the same each time: its random numbers have a seed, and a page's clock
// moves by a fixed step for each frame. A timed run has none of this.
import type {Hook} from '../hooks/patch.js';
import {ownCallback} from '../hooks/ticks.js';
import {after} from './after.js';

const START_MS = 1000;
const STEP_MS = 1000 / 60;
/** A page that reads the clock this often in one step is waiting for it to move. */
const MOST_READS = 1000;
const CREEP_MS = 0.05;
/** An engine ticks while its scene loads. The clock waits so long for a tick that submits. */
const MOST_IDLE_TICKS = 120;

let randomState = 0;

/** SplitMix32. */
export function seedRandom(hook: Hook): void {
  hook(Math, 'random', () => () => {
    let bits = (randomState = (randomState + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  });
}

class Clock {
  ms = START_MS;
  #steps = 0;
  #reads = 0;

  read(): number {
    if (++this.#reads > MOST_READS) this.ms += CREEP_MS;
    return this.ms;
  }

  step(): void {
    this.ms += STEP_MS;
    this.#reads = 0;
    // A timer that draws one number more then changes only one frame's.
    randomState = Math.imul(++this.#steps, 0x85ebca6b);
  }
}

function showClock(hook: Hook, clock: Clock, epochMs: number): void {
  const date = (): number => Math.floor(epochMs + clock.read());
  const shown: Record<PropertyKey, unknown> = {now: () => clock.read(), timeOrigin: epochMs};
  // The profiler keeps the real object, and so the real time.
  const fixedPerformance = new Proxy(performance, {
    get(real, key) {
      const member: unknown = Object.hasOwn(shown, key) ? shown[key] : Reflect.get(real, key);
      return typeof member === 'function' ? member.bind(real) : member;
    }
  });
  const fixedDate = new Proxy(Date, {
    construct: (real, args, target) => Reflect.construct(real, args.length > 0 ? args : [date()], target)
  });
  hook(Date, 'now', () => date);
  Object.assign(globalThis, {performance: fixedPerformance, Date: fixedDate});
  hook((globalThis as Partial<typeof globalThis>).AnimationTimeline?.prototype, 'currentTime', () => () => clock.ms);
}

/** Returns a wait for all that the page has asked for, and would get sooner in one run than in another. */
function followAnswers(hook: Hook, loaded: () => unknown): () => Promise<void> {
  const pending = new Set<Promise<unknown>>();
  const calls: [object, string][] = [
    [GPUDevice.prototype, 'createComputePipelineAsync'],
    [GPUDevice.prototype, 'createRenderPipelineAsync'],
    [GPUBuffer.prototype, 'mapAsync'],
    [GPUQueue.prototype, 'onSubmittedWorkDone'],
    [globalThis, 'createImageBitmap']
  ];
  for (const [owner, method] of calls)
    hook<object, unknown[], Promise<unknown>>(
      owner,
      method,
      real =>
        function (...args) {
          const answer = real.apply(this, args).finally(() => pending.delete(answer));
          pending.add(answer);
          return answer;
        }
    );
  return async () => {
    await loaded();
    await Promise.allSettled(pending);
  };
}

/** `loaded` resolves when the page has no file on its way. Call it before the page's own code runs. */
export function fixClock(hook: Hook, epochMs: number, loaded: () => unknown): void {
  if (typeof GPUDevice === 'undefined') return;
  const clock = new Clock();
  const settled = followAnswers(hook, loaded);
  const callbacks = new Map<number, FrameRequestCallback>();
  let [lastId, idleTicksLeft] = [0, MOST_IDLE_TICKS];
  let [isAsking, inTick] = [false, false];
  showClock(hook, clock, epochMs);

  async function tick(request: (callback: () => void) => unknown): Promise<void> {
    isAsking = true;
    await settled();
    request(() => {
      [isAsking, inTick] = [false, true];
      if (idleTicksLeft-- <= 0) clock.step();
    });
    for (const id of callbacks.keys())
      request(() => {
        const callback = callbacks.get(id);
        callbacks.delete(id);
        callback?.(clock.ms);
      });
    request(() => {
      inTick = false;
      if (callbacks.size > 0 && !isAsking) void tick(request);
    });
  }

  hook<typeof globalThis, [FrameRequestCallback]>(globalThis, 'requestAnimationFrame', real => callback => {
    if (callback === ownCallback || typeof callback !== 'function') return real.call(globalThis, callback);
    callbacks.set(++lastId, callback);
    if (!isAsking && !inTick) void tick(each => real.call(globalThis, each));
    return lastId;
  });
  hook<typeof globalThis, [number]>(globalThis, 'cancelAnimationFrame', () => id => void callbacks.delete(id));
  after(hook, GPUQueue.prototype, 'submit', () => {
    if (inTick) idleTicksLeft = 0;
    // With no ticks, time must still pass, or a simulation would compute nothing.
    else if (!isAsking) clock.step();
  });
}
