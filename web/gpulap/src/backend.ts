// The JavaScript end of src/web/backend.c: all that the profiler asks of a device.
import {Borrowed, type Borrowing} from './borrowed.js';
import {Readbacks, type Mappable} from './readbacks.js';
import type {TimingExports} from './timing.js';
import type {Wasm} from './wasm.js';

/** Values of lap_object. */
const QUERY_SET = 0;
const RESOLVE_BUFFER = 1;
const MAP_BUFFER = 2;
const ENCODER = 3;
const NO_SLOT = 0xffffffff;

/** On each object that gpulap makes. */
const OWN_LABEL = 'gpulap';

/** Set during gpulap's own WebGPU calls, which the hooks let by. */
export const own = {calling: false};

export function asOwn<Result>(call: () => Result): Result {
  const before = own.calling;
  own.calling = true;
  try {
    return call();
  } finally {
    own.calling = before;
  }
}

export class Backend {
  /** Makes the page's submit, when C has prepared for it. */
  pageSubmit = (): void => {};
  /** Whether each submit is followed up, so that an empty queue is known to be. */
  tracksQueue = false;
  readonly closing = new AbortController();
  closed = false;
  readonly readbacks: Readbacks;
  readonly borrowed = new Borrowed(size =>
    asOwn(() => this.#create(RESOLVE_BUFFER, size) as GPUBuffer)
  );
  readonly #objects = new Map<number, object>();
  #lastOwn = -1;
  #lastOfPage = 0;
  /** Counts of queue operations. What the page did before it was watched is the first. */
  #queued = 1;
  #asked = 0;
  #done = 0;
  #checking = false;

  constructor(
    private readonly device: GPUDevice,
    private readonly wasm: Wasm<TimingExports>,
    private readonly onAnswer: () => void
  ) {
    this.readbacks = new Readbacks(device, asOwn, onAnswer);
  }

  /** For an object of the page's. They are even, so that coming round they never meet gpulap's. */
  newNumber(): number {
    return (this.#lastOfPage = (this.#lastOfPage % 2 ** 30) + 2);
  }

  /** Lets C reach the page's encoder while it finishes it. */
  finish(number: number, encoder: GPUCommandEncoder, label: string): number {
    this.#objects.set(number, encoder);
    const commands = this.wasm.c.finish(number, this.wasm.name(label));
    this.#objects.delete(number);
    return commands;
  }

  /** Just before that. */
  fetchBorrowed(number: number, encoder: GPUCommandEncoder, borrowing: Borrowing): void {
    if (this.wasm.c.canBorrowStamps()) asOwn(() => this.borrowed.fetch(encoder, borrowing));
    else this.wasm.c.giveUpStamps(number);
  }

  /** From the address of a lap_pass_stamps. */
  stampsAt(address: number): GPURenderPassTimestampWrites | undefined {
    const [set = 0, begin, end] = this.wasm.words.subarray(address / 4, address / 4 + 3);
    if (!set) return undefined;
    const stamps = {
      querySet: this.#get<GPUQuerySet>(set),
      beginningOfPassWriteIndex: begin === NO_SLOT ? undefined : begin,
      endOfPassWriteIndex: end === NO_SLOT ? undefined : end
    };
    this.borrowed.forget(stamps);
    return stamps;
  }

  noteQueued(): void {
    this.#queued++;
    if (this.tracksQueue) this.checkQueue();
  }

  /** Asks after all that is queued, once the running task has queued all that it will. */
  checkQueue(): void {
    if (this.#checking) return;
    this.#checking = true;
    queueMicrotask(() => {
      this.#checking = false;
      if (this.#asked < this.#queued && !this.closed) void this.#workDone();
    });
  }

  /** Learns from a promise of onSubmittedWorkDone that was made just now. */
  follow(done: Promise<unknown>): Promise<boolean> {
    const queued = (this.#asked = this.#queued);
    return done.then(
      () => ((this.#done = Math.max(this.#done, queued)), true),
      () => false
    );
  }

  /** Nothing is destroyed, only let go: commands that the page holds may still use it. */
  close(): void {
    this.closed = true;
    this.closing.abort();
    this.#objects.clear();
  }

  imports(): WebAssembly.ModuleImports {
    const buffer = (number: number): GPUBuffer => this.#get(number);
    const mappable = (number: number): Mappable => this.#get(number);
    const encoder = (number: number): GPUCommandEncoder => this.#get(number);
    // But for `read`, the first argument is C's backend.
    return {
      create: (_: number, type: number, size: number) =>
        this.#add(asOwn(() => this.#create(type, size))),
      release: (_: number, _type: number, number: number) => this.#objects.delete(number),
      resolve: (
        _: number,
        on: number,
        set: number,
        first: number,
        count: number,
        to: number,
        at: number
      ) =>
        asOwn(() =>
          this.borrowed.resolve(encoder(on), this.#get(set), first, count, buffer(to), at)
        ),
      copy: (_: number, _on: number, from: number, to: number) =>
        void (mappable(to).source = from ? buffer(from) : undefined),
      map: (_: number, number: number, size: number, signal: number) =>
        this.readbacks.request({
          mappable: mappable(number),
          size,
          answer: succeeded => this.#answer(signal, succeeded)
        }),
      read: (number: number, _size: number, to: number) => {
        const {bytes} = mappable(number);
        if (bytes) this.wasm.bytes.set(bytes, to);
        return Boolean(bytes);
      },
      unmap: (_: number, number: number) => (mappable(number).bytes = undefined),
      workDone: (_: number, signal: number) =>
        void this.#workDone().then(done => (this.#answer(signal, done), this.onAnswer())),
      finish: (_: number, number: number, ofPage: number) =>
        ofPage ? this.newNumber() : this.#add(encoder(number).finish()),
      submit: (_: number, ofPage: number, count: number, list: number) => {
        this.noteQueued();
        if (ofPage) return this.pageSubmit();
        const numbers = this.wasm.words.subarray(list / 4, list / 4 + count);
        asOwn(() => this.device.queue.submit(Array.from(numbers, number => this.#get(number))));
      },
      poll: () => this.#done === this.#queued
    };
  }

  // C asks only for what it made, and knows its type.
  #get<Type>(number: number): Type {
    return this.#objects.get(number) as Type;
  }

  #add(object: object): number {
    do this.#lastOwn = (this.#lastOwn + 2) % 2 ** 30;
    while (this.#objects.has(this.#lastOwn));
    this.#objects.set(this.#lastOwn, object);
    return this.#lastOwn;
  }

  #create(type: number, size: number): object {
    const {device} = this;
    const label = OWN_LABEL;
    if (type === ENCODER) return device.createCommandEncoder({label});
    if (type === MAP_BUFFER) return {} satisfies Mappable;
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    return type === QUERY_SET
      ? device.createQuerySet({label, type: 'timestamp', count: size})
      : device.createBuffer({label, size, usage});
  }

  #workDone(): Promise<boolean> {
    return this.follow(asOwn(() => this.device.queue.onSubmittedWorkDone()));
  }

  #answer(signal: number, succeeded: boolean): void {
    if (!this.closed) this.wasm.c.answer(signal, succeeded);
  }
}
