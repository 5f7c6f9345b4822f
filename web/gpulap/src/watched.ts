// One device, and the instance of the C profiler that times it.
import {Awaits} from './awaits.js';
import {Backend} from './backend.js';
import {Cadence} from './cadence.js';
import type {timeDispatches} from './hooks/dispatches.js';
import {isSoftware, RAW_TICKS} from './host.js';
import {Leases} from './leases.js';
import {Ledger} from './ledger.js';
import {Log} from './log.js';
import type {Options} from './options.js';
import {own} from './own.js';
import {clock, Rest} from './rest.js';
import {Setups} from './setups.js';
import {compileTiming, ObjectKind, State, Work, type TimingExports} from './timing.js';
import {Wasm} from './wasm.js';

const FLUSH_MS = 10_000;

/** A time on C's clock, which it has once C has heard of it. */
export interface Mark {
  ns: number;
}

/** The devices that are being timed. */
export let running: readonly Watched[] = [];

/** By device, queue and readable buffer. */
const owners = new WeakMap<object, Watched>();

/** The latest to begin, while it runs. Most pages have no other. */
let latest: Watched | undefined;

/** Whose it is, if the call on it is the page's and is to be timed. */
export function ownerOf(object: object): Watched | undefined {
  const isLatest = latest && (object === latest.queue || object === latest.device);
  const watched = isLatest ? latest : owners.get(object);
  return watched?.active && !own.calling ? watched : undefined;
}

function setLatest(watched: Watched | undefined): void {
  latest = watched;
}

/** The least that performance.now() moves by, in nanoseconds; 0 if it is fine, or stands still. */
function measureClockStep(): number {
  const began = clock.now();
  let least = Infinity;
  // A thread that is held up sees one long step, so a few are waited for.
  for (
    let last = began, steps = 0, tries = 0;
    steps < 8 && last - began < (steps < 4 ? 50 : 2) && tries < 1e6;
    tries++
  ) {
    const now = clock.now();
    if (now > last) {
      least = Math.min(least, now - last);
      steps++;
    }
    last = now;
  }
  return least > 0.003 && least < 1000 ? Math.round(least * 1000) * 1000 : 0;
}

export class Watched extends Wasm<TimingExports> {
  readonly log = new Log();
  readonly queue: GPUQueue;
  readonly backend: Backend;
  readonly ledger: Ledger = new Ledger(this);
  readonly leases: Leases = new Leases(this);
  readonly setups: Setups = new Setups(this);
  readonly rest = new Rest();
  readonly cadence: Cadence = new Cadence(this);
  readonly awaits: Awaits = new Awaits(this);
  /** Whether the page's calls are taken in. */
  active = false;
  /** Whether the open frame is sampled. */
  timing = false;
  /** Whether it is, and C is at rest even so. Passes then get their stamps from leases. */
  leasing = false;
  /** Whether fences stand in for stamps. */
  fenced = false;
  lost = false;
  /** Whether its frames follow animation-frame ticks. */
  animated = false;
  /** Since C was last told. */
  uploadedBytes = 0;
  /** Whether the page has been seen at work since the last tick. */
  wasBusy = false;
  /** Set while nothing that the page submits can begin a timed frame: what C has yet to hear of. */
  untold: {passes: number; encoders: number} | undefined;
  /** Loaded only for the detail that needs it. */
  timeDispatches: typeof timeDispatches | undefined;
  /** Run once, when the hooks have no more to do for it. */
  readonly onEnd: (() => void)[] = [];
  readonly #waiters = new Set<() => void>();
  /** Whether a readback may have left the open frame to be ended by the next work. */
  #readBack = false;
  /** Whether a call that was put off gives C something to catch up with. */
  #behind = false;
  /** When C last heard that it was; -1 if it has not since a tick. */
  #busyUntilNs = -1;
  #detached: Promise<void> | undefined;

  constructor(
    readonly device: GPUDevice,
    readonly options: Options,
    /** Whether it has been watched since it was made, so that all its objects are known. */
    readonly seesAll: boolean
  ) {
    super();
    this.queue = device.queue;
    this.backend = new Backend(device, this);
  }

  /** C first hears of all that was put off. */
  override get c(): TimingExports {
    this.wake();
    return super.c;
  }

  /** For what C only computes, so that the ticks that were put off can stay so. */
  get rules(): Pick<TimingExports, 'textureBytes' | 'viewBytes' | 'forgetPipeline'> {
    return super.c;
  }

  /** Whether ticks are coming, and nobody is waiting for results. */
  get mayHoldResults(): boolean {
    return this.animated && this.active && this.#waiters.size === 0;
  }

  /** Throws the cause if it cannot. */
  async begin(stamps: boolean): Promise<void> {
    const {device, options} = this;
    const log = (at: number, count: number, isEntry: number): void =>
      this.log.add(this.bytes.subarray(at, at + count), Boolean(isEntry));
    const now = (): number => this.rest.now();
    if (options.detail === 'dispatches')
      ({timeDispatches: this.timeDispatches} = await import('./hooks/dispatches.js'));
    await this.start(await compileTiming(), {...this.backend.imports(), log, now});
    if (owners.get(device)?.active) throw new Error('gpulap: this device is already being timed');
    const info = (device.adapterInfo ?? {}) as Partial<GPUAdapterInfo>;
    const model = [info.vendor, info.architecture, info.device].filter(Boolean).join(' ');
    const software = isSoftware(info);
    const name = this.name(info.description || model);
    this.c.describeDevice(
      name,
      this.name(navigator.userAgent),
      software,
      stamps,
      RAW_TICKS,
      measureClockStep()
    );
    const {detail, frameOn, every = 0, overhead = 0, skip = 0, frames = 0} = options;
    const refusal = this.c.start(
      this.name(detail),
      this.name(frameOn),
      every,
      overhead,
      skip,
      frames,
      options.source !== false,
      this.seesAll
    );
    if (refusal) throw new TypeError(`gpulap: ${this.read(refusal)}`);
    this.active = true;
    running = [...running, this];
    setLatest(this);
    this.claim(device);
    this.claim(this.queue);
    this.catchUp();
    void device.lost.then(() => this.end(true));
  }

  claim(object: object): void {
    owners.set(object, this);
  }

  /** Makes the calls that were put off. */
  wake(): void {
    if (this.rest.end() && this.#behind) this.catchUp();
  }

  /** For a call that may end a frame, or bring results. */
  soonAndCatchUp(call: () => void, ms: number): void {
    this.#behind = true;
    this.rest.soon(call, ms);
    if (this.rest.framesLeft <= 0) this.wake();
  }

  catchUp(): void {
    if (this.backend.closed) return;
    // A call that was put off has later ones behind it.
    this.#behind = !this.rest.end();
    if (this.#behind) return;
    const state = this.c.catchUp();
    const mayRest = this.mayHoldResults && !this.#readBack;
    this.timing = Boolean(state & State.timed);
    this.fenced = Boolean(state & State.fenced);
    this.rest.framesLeft =
      mayRest && (!this.timing || this.backend.readbacks.isProven)
        ? Math.floor(state / State.frameOfRest)
        : 0;
    this.leasing = this.timing && this.rest.framesLeft > 0;
    if (this.leasing) this.leases.restock();
    if (this.#waiters.size > 0) for (const waiter of this.#waiters) waiter();
  }

  /** Tells C of something that may end a frame. */
  saw(event: 'sawWait' | 'sawReadback' | 'endFrame' | 'endLastFrame'): void {
    // Ahead of what the page waits for, after which it may destroy the device.
    this.backend.readbacks.send();
    this.tell();
    this.tellCounts();
    this.#readBack ||= event === 'sawReadback';
    this.c[event]();
    this.catchUp();
  }

  /** `shown` is whether the wait for it goes on the CPU track. */
  sawTick(shown: boolean, ms: number): void {
    this.tell();
    const {rest, ledger, uploadedBytes} = this;
    const {bindGroups, otherObjects} = ledger;
    this.uploadedBytes = ledger.bindGroups = ledger.otherObjects = 0;
    rest.framesLeft--;
    this.soonAndCatchUp(() => {
      const {c} = this;
      if (this.#busyUntilNs >= 0) c.idleSince(this.#busyUntilNs, shown);
      this.#busyUntilNs = -1;
      this.#tellCounts(uploadedBytes, bindGroups, otherObjects);
      c.sawTick();
    }, ms);
    this.wasBusy = false;
  }

  /** The page has been at work until now. */
  sawBusy(): void {
    this.wasBusy = true;
    this.rest.soon(() => (this.#busyUntilNs = this.c.elapsed()));
  }

  /** Ends a run of submits that C was not told of one by one. */
  tell(): void {
    const {untold} = this;
    this.untold = undefined;
    if (!untold?.encoders) return;
    this.rest.soon(() => {
      this.c.noteUnsampled(untold.passes, untold.encoders);
      if (this.c.sawUnsampledSubmit(untold.passes)) this.catchUp();
    }, this.rest.latestMs);
  }

  /** Before anything that may end a frame. */
  tellCounts(): void {
    const {ledger} = this;
    this.#tellCounts(this.uploadedBytes, ledger.bindGroups, ledger.otherObjects);
    this.uploadedBytes = ledger.bindGroups = ledger.otherObjects = 0;
  }

  #tellCounts(uploadedBytes: number, bindGroups: number, otherObjects: number): void {
    if (uploadedBytes) this.c.countUploads(uploadedBytes);
    if (bindGroups) this.c.countObjects(ObjectKind.bindGroup, bindGroups);
    if (otherObjects) this.c.countObjects(ObjectKind.other, otherObjects);
  }

  /** Ends a frame that was read back. Returns whether the one then open is timed. */
  endIfReadBack(): boolean {
    if (this.untold) return false;
    if (this.#readBack) {
      this.#readBack = false;
      this.c.endIfReadBack();
      this.catchUp();
    }
    return this.timing;
  }

  /** Gives the beginning of a CPU scope. */
  mark(): Mark {
    const mark = {ns: 0};
    this.rest.soon(() => (mark.ns = this.c.elapsed()));
    return mark;
  }

  endCpu(name: string, began: Mark, activity: number, ms?: number): void {
    if (!this.active) return;
    this.wasBusy = true;
    this.rest.soon(() => {
      this.c.endCpu(this.name(name), began.ns, activity);
      this.#busyUntilNs = this.c.elapsed();
    }, ms);
  }

  async done(): Promise<boolean> {
    let work: number = Work.pending;
    if (this.active) {
      const ticket = this.c.takeTicket();
      this.saw('sawWait');
      const done = this.#until(() => (work = this.c.testTicket(ticket)) !== Work.pending);
      await this.cadence.waitFor(this.awaits.follow('done', done));
    }
    if (work !== Work.pending || this.lost) return work === Work.done;
    // It has been detached.
    return (await this.backend.follow(this.queue.onSubmittedWorkDone())) && !this.lost;
  }

  /** Waits, for a while, until every ended frame is in the log. */
  async flush(): Promise<void> {
    if (this.backend.closed) return;
    if (this.active) {
      this.cadence.endHeldFrame();
      this.endIfReadBack();
    }
    this.backend.readbacks.send();
    const ended = this.c.framesEnded();
    await this.#until(() => (this.c.hurry(), this.c.framesLogged() >= ended), FLUSH_MS);
    if (!this.backend.closed) this.c.logState();
  }

  detach(): Promise<void> {
    this.#letGo();
    return (this.#detached ??= this.flush().then(() => this.end(false)));
  }

  /** A device that the page destroys counts as lost only if that costs some results. */
  destroy(): void {
    this.sawOwnEnd();
    this.#letGo();
    this.end(this.c.framesLogged() < this.c.framesEnded());
    this.lost = true;
  }

  /** Gives up on whatever has not come. */
  end(lost: boolean): void {
    this.lost ||= lost;
    if (this.backend.closed) return;
    if (lost) this.c.loseDevice();
    this.sawOwnEnd();
    this.#letGo();
    this.catchUp();
    this.c.stop();
    this.backend.close();
    for (const waiter of this.#waiters) waiter();
  }

  /** The number of its frames is the program's choice, and not that of a call to `detach`. */
  sawOwnEnd(): void {
    if (this.active) this.c.sawOwnEnd();
  }

  #letGo(): void {
    if (!this.active) return;
    this.cadence.endHeldFrame();
    this.saw('endLastFrame');
    this.active = this.leasing = false;
    this.rest.framesLeft = 0;
    running = running.filter(other => other !== this);
    if (latest === this) setLatest(undefined);
    for (const undo of this.onEnd.splice(0)) undo();
  }

  /** Tests after each answer from the device. It also ends when the profiler does. */
  #until(test: () => boolean, timeoutMs?: number): Promise<void> {
    return new Promise(resolve => {
      const stop = (): void => {
        clearTimeout(timer);
        this.#waiters.delete(waiter);
        resolve();
      };
      const waiter = (): void => {
        if (this.backend.closed || test()) stop();
      };
      const timer = timeoutMs && setTimeout(stop, timeoutMs);
      this.#waiters.add(waiter);
      this.catchUp();
      waiter();
    });
  }
}
