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

const realm = globalThis as Partial<typeof globalThis>;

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
  hook(realm.AnimationTimeline?.prototype, 'currentTime', () => () => clock.ms);
}

/**
 * Resolves when no file is on its way to the page. `began` says that the page has just asked for one,
 * which the command may not have heard of yet. The result is whether the command still waits for files.
 */
export type Loaded = (began: boolean) => Promise<boolean> | undefined;

/** What the page has asked for, and would get sooner in one run than in another. */
class Answers {
  readonly #pending = new Set<Promise<unknown>>();
  #beganLoading = false;
  #waitsForFiles = true;

  constructor(
    hook: Hook,
    private readonly loaded: Loaded
  ) {
    const pending = this.#pending;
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
    const began = (): void => void (this.#beganLoading = true);
    const loads: Parameters<Hook>[2] = real =>
      function (...args) {
        began();
        return real.apply(this, args);
      };
    hook(globalThis, 'fetch', loads);
    hook(realm.XMLHttpRequest?.prototype, 'send', loads);
    hook(realm.HTMLImageElement?.prototype, 'src', loads, 'set');
  }

  /** Whether the page has asked for a file since the last wait began. */
  get areOutdated(): boolean {
    return this.#beganLoading && this.#waitsForFiles;
  }

  async wait(): Promise<void> {
    const began = this.#beganLoading;
    this.#beganLoading = false;
    this.#waitsForFiles &&= Boolean(await this.loaded(began));
    await Promise.allSettled(this.#pending);
  }
}

/** It also holds each tick until the page has its answers. Call it before the page's own code runs. */
export function fixClock(hook: Hook, epochMs: number, loaded: Loaded): void {
  if (typeof GPUDevice === 'undefined') return;
  const clock = new Clock();
  const answers = new Answers(hook, loaded);
  const callbacks = new Map<number, FrameRequestCallback>();
  let [lastId, idleTicksLeft] = [0, MOST_IDLE_TICKS];
  let [isAsking, inTick] = [false, false];
  showClock(hook, clock, epochMs);

  async function tick(request: (callback: () => void) => unknown): Promise<void> {
    isAsking = true;
    await answers.wait();
    request(() => {
      [isAsking, inTick] = [false, !answers.areOutdated];
      if (inTick && idleTicksLeft-- <= 0) clock.step();
    });
    for (const id of callbacks.keys())
      request(() => {
        const callback = callbacks.get(id);
        if (inTick && callbacks.delete(id)) callback?.(clock.ms);
      });
    request(() => {
      inTick = false;
      if (callbacks.size > 0 && !isAsking) void tick(request);
    });
  }

  hook<typeof globalThis, [FrameRequestCallback]>(globalThis, 'requestAnimationFrame', real => callback => {
    const request = real.bind(globalThis);
    if (callback === ownCallback || typeof callback !== 'function') return request(callback);
    callbacks.set(++lastId, callback);
    if (!isAsking && !inTick) void tick(request);
    return lastId;
  });
  hook<typeof globalThis, [number]>(globalThis, 'cancelAnimationFrame', () => id => {
    callbacks.delete(id);
  });
  after(hook, GPUQueue.prototype, 'submit', () => {
    if (inTick) idleTicksLeft = 0;
    // With no ticks, time must still pass, or a simulation would compute nothing.
    else if (!isAsking) clock.step();
  });
}
