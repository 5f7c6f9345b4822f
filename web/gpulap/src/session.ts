// Times each device that the page asks for, with no change to the page.
import {hideTimestamps, hookFeatures, keepHiding, TIMESTAMPS} from './hooks/features.js';
import {hookSet, withMember, type Hook, type Undo} from './hooks/patch.js';
import {whenWebGpu, type Classes} from './host.js';
import {explainFailure, MESSAGES, type Notice} from './notices.js';
import {checkOptions, type Options} from './options.js';
import {SESSION, startProfiler, withTimestamps, type Profiler} from './profiler.js';
import {LOADERS, Results, type Source} from './results.js';
import {compileTiming} from './timing.js';

/** A page may try WebGL out before it asks for WebGPU. */
const WEBGL_GRACE_MS = 3000;

const realm = globalThis as Partial<typeof globalThis> & {[SESSION]?: Session};

export class Session extends Results {
  /** One for each device, in the order that the page got them. */
  readonly profilers: Profiler[] = [];
  /** Why there are no figures, or fewer. Each is also a warning on the console. */
  readonly notices: Notice[] = [];
  /** @internal */
  tookWebGl = false;
  readonly #options: Options;
  readonly #disguised: GPUDevice[] = [];
  #undo: Undo | undefined;

  /** @internal */
  constructor(options: Options) {
    super();
    this.#options = options;
    this.#undo = hookSet((hook, undos) => {
      this.#watchPage(hook, undos);
      const mayCome = whenWebGpu(hook, classes => {
        this.#hookRequests(hook, classes);
        hookFeatures(hook, classes.GPUDevice?.prototype, classes.GPUSupportedFeatures?.prototype);
        compileTiming().catch((error: unknown) => this.#say(explainFailure(error)));
      });
      if (!mayCome) this.#say('no-webgpu');
    })();
  }

  /** Restores everything at once, and resolves when the last results have come. They stay readable. */
  async detach(): Promise<void> {
    this.#undo?.();
    this.#undo = undefined;
    this.#disguised.splice(0).forEach(keepHiding);
    if (realm[SESSION] === this) Reflect.deleteProperty(realm, SESSION);
    this.closePanels();
    await Promise.all(this.profilers.map(profiler => profiler.detach()));
  }

  /** @internal */
  checkWebGl(): void {
    if (this.tookWebGl && this.profilers.every(({watched}) => watched.lost) && !this.#blocked())
      this.#say('webgl');
  }

  /** @internal */
  protected sources(): Source[] {
    return this.profilers.map(profiler => profiler.watched);
  }

  #blocked(): boolean {
    return this.notices.some(({id}) => id === 'content-policy' || id === 'not-timed');
  }

  #say(what: keyof typeof MESSAGES | Notice): void {
    const notice = typeof what === 'string' ? {id: what, message: MESSAGES[what]} : what;
    if (this.notices.some(({message}) => message === notice.message)) return;
    this.notices.push(notice);
    console.warn(`gpulap: ${notice.message}`);
  }

  async #request(
    adapter: GPUAdapter,
    descriptor: GPUDeviceDescriptor | undefined,
    request: (descriptor?: GPUDeviceDescriptor) => Promise<GPUDevice>
  ): Promise<GPUDevice> {
    // The request goes at once, since the page may change its descriptor afterwards.
    const asked = [...(descriptor?.requiredFeatures ?? [])];
    const listed = withMember(descriptor, 'requiredFeatures', asked);
    const device = await request(
      this.#options.detail === 'fence' ? listed : withTimestamps(adapter, listed)
    ).catch((error: unknown) => {
      this.#say({id: 'no-device', message: `A request for a WebGPU device failed: ${String(error)}`});
      throw error;
    });
    const added = device.features.has(TIMESTAMPS) && !asked.includes(TIMESTAMPS);
    const profiler = await startProfiler(device, this.#options, true).catch((error: unknown) =>
      this.#say(explainFailure(error))
    );
    if (added) {
      hideTimestamps(device);
      // Node.js's features cannot be hooked where they are defined.
      if (this.#undo && !device.features.has(TIMESTAMPS)) this.#disguised.push(device);
      else keepHiding(device);
    }
    if (profiler) {
      profiler.loaders = this.loaders;
      this.profilers.push(profiler);
      if (!this.#undo) void profiler.detach();
    }
    return device;
  }

  #hookRequests(hook: Hook, classes: Classes): void {
    const request = this.#request.bind(this);
    const detached = (): boolean => !this.#undo;
    const sawAdapter = (adapter: unknown): unknown => (adapter || this.#say('no-adapter'), adapter);
    hook<GPU, unknown[], Promise<unknown>>(
      classes.GPU?.prototype,
      'requestAdapter',
      real =>
        function (...args) {
          return detached() ? real.apply(this, args) : real.apply(this, args).then(sawAdapter);
        }
    );
    hook<GPUAdapter, [GPUDeviceDescriptor?], Promise<GPUDevice>>(
      classes.GPUAdapter?.prototype,
      'requestDevice',
      real =>
        function (...args) {
          if (detached()) return real.apply(this, args);
          return request(this, args[0], descriptor => real.call(this, descriptor));
        }
    );
  }

  #watchPage(hook: Hook, undos: Undo[]): void {
    const sawContext = (kind: unknown): void => {
      if (this.tookWebGl || !String(kind).includes('webgl')) return;
      this.tookWebGl = true;
      const timer = setTimeout(() => this.checkWebGl(), WEBGL_GRACE_MS);
      undos.push(() => clearTimeout(timer));
    };
    for (const canvas of [realm.HTMLCanvasElement, realm.OffscreenCanvas])
      hook(
        canvas?.prototype,
        'getContext',
        real =>
          function (...args) {
            const context = real.apply(this, args);
            if (context) sawContext(args[0]);
            return context;
          }
      );
    const {document} = realm;
    const checkHidden = (): void => {
      // A page is also hidden as it is left, and then no timer runs.
      if (document?.hidden) setTimeout(() => this.#say('hidden'));
    };
    document?.addEventListener('visibilitychange', checkHidden);
    undos.push(() => document?.removeEventListener('visibilitychange', checkHidden));
    checkHidden();
  }
}

/**
 * Times each device that this page, script or worker asks for from now on. If it is being watched
 * already, that session is the result, and its options stand.
 */
export function watch(options: Options = {}): Session {
  checkOptions(options);
  const session = (realm[SESSION] ??= new Session({...options}));
  for (const results of [session, ...session.profilers]) results.loaders = LOADERS;
  return session;
}
