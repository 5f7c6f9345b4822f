// The explicit API, for one device.
import {asOwn} from './own.js';
import {beginGroup, endGroup} from './hooks/encoders.js';
import {listenForErrors} from './hooks/errors.js';
import {TIMESTAMPS} from './hooks/features.js';
import {useDeviceHooks} from './hooks/index.js';
import {withMember} from './hooks/patch.js';
import {beginWork} from './hooks/ticks.js';
import {isDevice} from './host.js';
import {explainFailure} from './notices.js';
import {checkOptions, type Options} from './options.js';
import {LOADERS, Results, type Source} from './results.js';
import {Activity, Work} from './timing.js';
import {Watched} from './watched.js';

/** @internal The global that holds the session, for any other copy of the package too. */
export const SESSION = Symbol.for('gpulap.session');

/** No method changes what the page computes, and after `detach` or a loss each still does no harm. */
export class Profiler extends Results {
  /** @internal */
  constructor(/** @internal */ readonly watched: Watched) {
    super();
  }

  get device(): GPUDevice {
    return this.watched.device;
  }

  /** Spans the passes that `encode` adds to the encoder, as a debug group does. */
  group<Result>(encoder: GPUCommandEncoder, name: string, encode: () => Result): Result {
    beginGroup(encoder, name);
    try {
      return encode();
    } finally {
      endGroup(encoder);
    }
  }

  /** Times a function on the CPU, up to its return. */
  cpu<Result>(name: string, run: () => Result): Result {
    const end = this.beginCpu(name);
    try {
      return run();
    } finally {
      end();
    }
  }

  /** Begins a CPU scope, which may span an `await`. The result ends it. */
  beginCpu(name: string): () => void {
    const {watched} = this;
    if (!watched.active) return () => {};
    beginWork(watched);
    const began = watched.mark();
    return () => watched.endCpu(name, began, Activity.other);
  }

  /** Adds to this frame's counter. */
  count(name: string, amount = 1): void {
    const {watched} = this;
    if (!Number.isFinite(amount) || amount < 0)
      throw new RangeError(`gpulap: '${name}' needs a finite amount, 0 or more`);
    if (!watched.active) return;
    beginWork(watched);
    watched.rest.soon(() => watched.c.count(watched.name(name), amount), watched.rest.latestMs);
  }

  /** Ends a frame. From the first call on, nothing else does. */
  endFrame(): void {
    if (this.watched.active) this.watched.saw('endFrame');
  }

  /** Resolves when all that was submitted so far is done, or the device is lost before that. */
  async done(): Promise<'done' | 'lost'> {
    return (await this.watched.done()) ? 'done' : 'lost';
  }

  /**
   * True once the browser has said that all work is done, which it does only between tasks. It is
   * never true too soon, nor after `detach` or a loss.
   */
  isQueueEmpty(): boolean {
    const {watched} = this;
    if (!watched.active) return false;
    watched.backend.tracksQueue = true;
    watched.backend.checkQueue();
    return watched.c.queueState() === Work.done;
  }

  /** Restores everything at once, and resolves when the last results have come. They stay readable. */
  detach(): Promise<void> {
    this.closePanels();
    return this.watched.detach();
  }

  /** @internal */
  protected sources(): Source[] {
    return [this.watched];
  }
}

/** A descriptor for `requestDevice` that also asks for timestamps, if the adapter has them. */
export function withTimestamps(
  adapter: GPUAdapter,
  descriptor: GPUDeviceDescriptor = {}
): GPUDeviceDescriptor {
  const features = new Set(descriptor.requiredFeatures);
  if (adapter.features.has(TIMESTAMPS)) features.add(TIMESTAMPS);
  return withMember(descriptor, 'requiredFeatures', [...features]);
}

/** @internal */
export async function startProfiler(
  device: GPUDevice,
  options: Options,
  isNew = false
): Promise<Profiler> {
  const watched = new Watched(device, options, isNew);
  await watched.begin(asOwn(() => device.features.has(TIMESTAMPS)));
  watched.onEnd.push(useDeviceHooks());
  listenForErrors(watched);
  return new Profiler(watched);
}

/**
 * Times every pass of the encoders that the device makes from now on. If a session is timing it
 * already, that one's profiler is the result, and its options stand.
 */
export async function attach(device: GPUDevice, options: Options = {}): Promise<Profiler> {
  checkOptions(options);
  if (!isDevice(device)) throw new TypeError('gpulap: attach needs a GPUDevice');
  // A program that attaches must also run under `gpulap record`.
  const session = (globalThis as {[SESSION]?: {profilers: Profiler[]}})[SESSION];
  const known = session?.profilers.find(({watched}) => watched.device === device && watched.active);
  if (known) return Object.assign(known, {loaders: LOADERS});
  const profiler = await startProfiler(device, options).catch((error: unknown) => {
    const {id, message} = explainFailure(error);
    throw id === 'content-policy' ? new Error(`gpulap: ${message}`, {cause: error}) : error;
  });
  profiler.isQueueEmpty();
  return profiler;
}
