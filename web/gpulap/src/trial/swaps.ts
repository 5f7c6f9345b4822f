// Gives a program an edited shader when it creates the original, and reports what became of it.
import {withMember, type Hook} from '../hooks/patch.js';
import {asOwn} from '../own.js';
import type {Descriptor} from '../pipelines.js';
import {ownerOf, type Watched} from '../watched.js';
import {Fate, type Edit} from './messages.js';
import {addEditedShader, renumberedId, shaderId} from './rules.js';

export const STAGES = ['compute', 'vertex', 'fragment'] as const;

/** By shader module. */
export const editOf = new WeakMap<object, Edit>();

export class Swaps {
  /** The checks that the device has yet to answer. */
  readonly pending = new Set<Promise<unknown>>();
  #renumberedIds: (string | undefined)[] | undefined;
  #latest: Edit | undefined;
  #failed = false;
  /** A device that is no longer timed goes on getting the edits. */
  readonly #devices = new WeakMap<object, Watched>();

  constructor(
    private readonly edits: Edit[],
    private readonly send: (report: string) => void
  ) {}

  add(watched: Watched): void {
    this.#devices.set(watched.device, watched);
    watched.device.addEventListener('uncapturederror', ({error}) => this.#suspect(error));
  }

  /** These go over the profiler's hooks, so that the recording holds the code that ran. */
  install(hook: Hook): void {
    const device = GPUDevice.prototype;
    const createShader = this.#createShader.bind(this);
    const createPipeline = this.#createPipeline.bind(this);
    const suspect = this.#suspect.bind(this);
    hook<GPUDevice, [GPUShaderModuleDescriptor], GPUShaderModule>(
      device,
      'createShaderModule',
      real =>
        function (descriptor) {
          return createShader(this, descriptor, given => real.call(this, given));
        }
    );
    for (const kind of ['Compute', 'Render'])
      for (const ending of ['', 'Async'])
        hook<GPUDevice, [Descriptor], object>(
          device,
          `create${kind}Pipeline${ending}`,
          real =>
            function (...args) {
              return createPipeline(this, args[0], () => real.apply(this, args));
            }
        );
    hook<GPUDevice, [], Promise<GPUError | null>>(
      device,
      'popErrorScope',
      real =>
        function () {
          const popped = real.call(this);
          return ownerOf(this) ? popped.then(error => (suspect(error), error)) : popped;
        }
    );
  }

  #report(edit: Edit, fate: string, message = ''): void {
    if (!this.#failed) this.send(fate + edit.original + message);
    this.#failed ||= fate === Fate.rejected || fate === Fate.misfit;
  }

  /** Such as a bind group that an edit's derived layout has no place for. */
  #suspect(error: GPUError | null): void {
    const edit = this.#latest;
    if (!edit || !(error instanceof GPUValidationError)) return;
    this.#latest = undefined;
    // It may only be the sequel of an error that a check has yet to hear of.
    this.#await(Promise.all(this.pending).then(() => this.#report(edit, Fate.suspected, error.message)));
  }

  #find(watched: Watched, code: string): Edit | undefined {
    const id = shaderId(watched, code);
    const exact = this.edits.find(({original}) => original === id);
    if (exact) return exact;
    this.#renumberedIds ??= this.edits.map(({originalCode}) =>
      originalCode ? renumberedId(watched, originalCode) : undefined
    );
    return this.edits[this.#renumberedIds.indexOf(renumberedId(watched, code))];
  }

  /** The program's own scopes and handlers do not get the error, since it ends the run. */
  #checked<Made>(device: GPUDevice, make: () => Made, hear: (error?: string) => void): Made {
    device.pushErrorScope('validation');
    try {
      return make();
    } finally {
      this.#await(asOwn(() => device.popErrorScope()).then(error => hear(error?.message)));
    }
  }

  /** A check is rejected only if its device is lost. */
  #await(check: Promise<void>): void {
    const answer: Promise<unknown> = check.catch(() => {}).then(() => this.pending.delete(answer));
    this.pending.add(answer);
  }

  #createShader(
    device: GPUDevice,
    descriptor: GPUShaderModuleDescriptor | undefined,
    create: (descriptor: GPUShaderModuleDescriptor) => GPUShaderModule
  ): GPUShaderModule {
    const watched = this.#devices.get(device);
    const edit = watched && descriptor?.code && this.#find(watched, String(descriptor.code));
    if (!edit) return create(descriptor as GPUShaderModuleDescriptor);
    const module = this.#checked(
      device,
      () => create(withMember(descriptor, 'code', edit.code)),
      error => this.#report(edit, error === undefined ? Fate.swapped : Fate.rejected, error)
    );
    if (watched.active) addEditedShader(watched, module.label, edit.code, edit.original);
    editOf.set(module, (this.#latest = edit));
    return module;
  }

  #createPipeline(device: GPUDevice, descriptor: Descriptor | undefined, create: () => object): object {
    const edited = STAGES.flatMap(stage => {
      const module = descriptor?.[stage]?.module;
      const edit = module && editOf.get(module);
      return edit ? [{stage, edit}] : [];
    });
    const [first] = edited;
    if (!first) return create();
    const hear = (error?: string): void => {
      if (error === undefined) return;
      const named = edited.find(({stage}) => error.toLowerCase().includes(`${stage} stage`));
      this.#report((named ?? first).edit, Fate.misfit, error);
    };
    const made = this.#checked(device, create, hear);
    if (!(made instanceof Promise)) return made;
    return made.catch((error: unknown) => {
      hear((error as Error).message);
      throw error;
    });
  }
}
