// The dispatches detail: a compute pass becomes a row of passes with one dispatch in each. The hooks
// are on the page's pass itself, so they last as long as it does, even past a detach.
import type {asOwn} from '../own.js';
import type {Pass} from './passes.js';

type Methods = Record<string, (...args: unknown[]) => unknown>;
type Call = [method: string, args: unknown[]];

/** The page may write over its array afterwards. Only the part that the call reads is copied. */
function copyOf(data: unknown, start: unknown = 0, length?: unknown): unknown {
  const array =
    data instanceof DataView ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : data;
  return (array as Uint8Array).slice(
    Number(start),
    length === undefined ? undefined : Number(start) + Number(length)
  );
}

class SplitPass {
  #slice: GPUComputePassEncoder;
  /** The calls that give a new slice the same state, oldest first, by what each sets. */
  readonly #state = new Map<string, Call>();
  readonly #groups: unknown[] = [];
  #ended = false;

  constructor(
    first: GPUComputePassEncoder,
    private readonly encoder: GPUCommandEncoder,
    private readonly pass: Pass,
    /** Passed in, since an import would split the code that is loaded first, which then packs worse. */
    private readonly callAsOwn: typeof asOwn
  ) {
    this.#slice = first;
  }

  call(method: string, args: unknown[]): unknown {
    const {watched, number} = this.pass.encoding;
    if (this.#ended || !watched.active || method === 'insertDebugMarker')
      return this.#forward(method, args);
    if (method.startsWith('dispatch')) return this.#dispatch(method, args);
    if (method === 'setBindGroup' && args.length === 3 && args[2] !== undefined)
      args[2] = [...(args[2] as Iterable<number>)];
    const restorable = /^(set(Pipeline|BindGroup|Immediates)|pushDebugGroup|end)$/.test(method);
    if (!restorable && !(method === 'popDebugGroup' && this.#groups.length > 0))
      this.#split(watched.c.stopSplitting(number));
    const result = this.#forward(method, args);
    this.#remember(method, args);
    return result;
  }

  #forward(method: string, args: unknown[]): unknown {
    return (GPUComputePassEncoder.prototype as unknown as Methods)[method]?.apply(
      this.#slice,
      args
    );
  }

  #dispatch(method: string, args: unknown[]): unknown {
    const {pass} = this;
    const {watched, number} = pass.encoding;
    const indirect = method.endsWith('Indirect');
    const [x = 0, y = 1, z = 1] = indirect ? [] : (args as number[]);
    const setup = pass.describeDispatch(indirect ? undefined : [x, y, z]);
    const name = watched.c.pipelineName(pass.pipeline?.address ?? 0);
    this.#split(watched.c.beginWork(number, name, setup, indirect, x, y, z));
    try {
      return this.#forward(method, args);
    } finally {
      watched.c.endWork(number);
    }
  }

  #remember(method: string, args: unknown[]): void {
    const {watched, number} = this.pass.encoding;
    const keep = (key: string, ...kept: unknown[]): void => {
      this.#state.delete(key);
      this.#state.set(key, [method, kept]);
    };
    if (method === 'setPipeline') {
      keep(method, args[0]);
    } else if (method === 'setBindGroup') {
      const offsets = args.length > 3 ? copyOf(args[2], args[3], args[4]) : args[2];
      keep(`group ${Number(args[0])}`, args[0], args[1], offsets);
    } else if (method === 'setImmediates') {
      const data = copyOf(args[1], args[2], args[3]) as ArrayBufferView;
      keep(`${Number(args[0])} ${data.byteLength}`, args[0], data);
    } else if (method === 'pushDebugGroup') {
      this.#groups.push(args[0]);
      watched.c.pushWorkGroup(number, watched.name(args[0]));
    } else if (method === 'popDebugGroup') {
      this.#groups.pop();
      watched.c.popWorkGroup(number);
    }
    this.#ended = method === 'end';
  }

  /** Takes the address of the next slice's stamps, or 0 to stay in this one. */
  #split(stamps: number): void {
    if (!stamps) return;
    const from = this.#slice;
    const timestampWrites = this.pass.watched.backend.stampsAt(stamps);
    this.callAsOwn(() => {
      this.#groups.forEach(() => this.#forward('popDebugGroup', []));
      this.#forward('end', []);
      this.#slice = this.encoder.beginComputePass({label: from.label, timestampWrites});
      for (const group of this.#groups) this.#forward('pushDebugGroup', [group]);
      for (const [method, args] of this.#state.values()) this.#forward(method, args);
    });
    this.pass.move(from, this.#slice);
  }
}

export function timeDispatches(...parts: ConstructorParameters<typeof SplitPass>): void {
  const split = new SplitPass(...parts);
  const members = Object.getOwnPropertyDescriptors(GPUComputePassEncoder.prototype);
  for (const [method, member] of Object.entries(members) as [string, PropertyDescriptor][])
    if (member.enumerable && typeof member.value === 'function')
      Object.defineProperty(parts[0], method, {
        value: (...args: unknown[]) => split.call(method, args),
        writable: true,
        configurable: true
      });
}
