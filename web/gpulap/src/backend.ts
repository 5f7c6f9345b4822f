// The JavaScript end of src/web/backend.c: all that the profiler asks of a device.
import {Borrowed, type Borrowing} from './borrowed.js';
import {asOwn} from './own.js';
import {Mappable, Readbacks} from './readbacks.js';
import {clock} from './rest.js';
import type {Watched} from './watched.js';

/** Values of lap_object. */
const QUERY_SET = 0;
const RESOLVE_BUFFER = 1;
const MAP_BUFFER = 2;
const ENCODER = 3;
const NO_SLOT = 0xffffffff;

/** On each object that gpulap makes. */
const OWN_LABEL = 'gpulap';

/** The page's submit, to be made when C has prepared for it. */
export interface PageSubmit {
  real: (this: GPUQueue, commands: Iterable<GPUCommandBuffer>) => unknown;
  commands: GPUCommandBuffer[];
  /** An exception must not unwind through C. */
  thrown: [unknown] | undefined;
}

export class Backend {
  /** Or, if it has been made already, when that call returned. */
  pageSubmit: PageSubmit | number = 0;
  /** Whether each submit is followed up, so that an empty queue is known to be. */
  tracksQueue = false;
  readonly closing = new AbortController();
  closed = false;
  readonly readbacks: Readbacks;
  readonly borrowed = new Borrowed(size =>
    asOwn(() => this.#create(RESOLVE_BUFFER, size) as GPUBuffer)
  );
  readonly #objects = new Map<number, object>();
  /** The page's encoder that C is finishing. */
  #finishing: GPUCommandEncoder | undefined;
  #lastOwn = -1;
  #lastOfPage = 0;
  /** Counts of queue operations. What the page did before it was watched is the first. */
  #queued = 1;
  #asked = 0;
  #done = 0;
  #checking = false;

  constructor(
    private readonly device: GPUDevice,
    private readonly watched: Watched
  ) {
    const answer = (requests: Mappable[]): void => {
      const ms = clock.now();
      if (this.closed) return;
      watched.soonAndCatchUp(() => {
        const {c} = watched;
        for (const {signal, words} of requests) c.answer(signal, Boolean(words), ms);
      }, ms);
    };
    this.readbacks = new Readbacks(device, answer, () => watched.wake());
  }

  /** For an object of the page's. They are even, so that coming round they never meet gpulap's. */
  newNumber(): number {
    return (this.#lastOfPage = (this.#lastOfPage % 2 ** 30) + 2);
  }

  /** Lets C reach the page's encoder while it finishes it. */
  finish(number: number, encoder: GPUCommandEncoder, label: string): void {
    const {c} = this.watched;
    this.#finishing = encoder;
    c.finish(number, label ? this.watched.name(label) : 0);
    this.#finishing = undefined;
  }

  /** Just before that. */
  fetchBorrowed(number: number, encoder: GPUCommandEncoder, borrowing: Borrowing): void {
    if (this.watched.c.canBorrowStamps()) asOwn(() => this.borrowed.fetch(encoder, borrowing));
    else this.watched.c.giveUpStamps(number);
  }

  /** From the address of a lap_pass_stamps. */
  stampsAt(address: number): GPURenderPassTimestampWrites | undefined {
    const {words} = this.watched;
    const set = words[address / 4];
    const begin = words[address / 4 + 1];
    const end = words[address / 4 + 2];
    if (!set) return undefined;
    const stamps = {
      querySet: this.get<GPUQuerySet>(set),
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
    const buffer = (number: number): GPUBuffer => this.get(number);
    const mappable = (number: number): Mappable => this.get(number);
    const encoder = (number: number): GPUCommandEncoder =>
      number % 2 ? this.get(number) : (this.#finishing as GPUCommandEncoder);
    return {
      create: (type: number, size: number) => this.#add(asOwn(() => this.#create(type, size))),
      release: (number: number) => this.#objects.delete(number),
      resolve: (on: number, set: number, first: number, count: number, to: number, at: number) =>
        // One that is finished already has resolved its lease.
        encoder(on) &&
        this.borrowed.resolve(encoder(on), this.get(set), first, count, buffer(to), at),
      copy: (from: number, to: number) =>
        void (mappable(to).source = from ? buffer(from) : undefined),
      map: (number: number, size: number, signal: number) => {
        const request = mappable(number);
        request.size = size;
        request.signal = signal;
        this.readbacks.request(request, this.watched.mayHoldResults);
      },
      read: (number: number, to: number) => {
        const {words, at, size} = mappable(number);
        const memory = this.watched.words;
        for (let word = 0; words && word < size / 4; word++)
          memory[to / 4 + word] = words[at + word] as number;
        return Boolean(words);
      },
      workDone: (signal: number) =>
        void this.#workDone().then(done => {
          if (!this.closed) this.watched.c.answer(signal, done, clock.now());
          this.watched.catchUp();
        }),
      finish: (number: number) => this.#add(encoder(number).finish()),
      submit: (number: number) => {
        this.noteQueued();
        asOwn(() => this.device.queue.submit(number ? [this.get(number)] : []));
      },
      submitForPage: () => this.#submitForPage(),
      poll: () => this.#done === this.#queued
    };
  }

  /** By its number. C asks only for what it made, and knows its type. */
  get<Type>(number: number): Type {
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
    if (type === MAP_BUFFER) return new Mappable();
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    return type === QUERY_SET
      ? device.createQuerySet({label, type: 'timestamp', count: size})
      : device.createBuffer({label, size, usage});
  }

  #workDone(): Promise<boolean> {
    return this.follow(asOwn(() => this.device.queue.onSubmittedWorkDone()));
  }

  #submitForPage(): void {
    const call = this.pageSubmit;
    if (typeof call === 'number') {
      this.watched.rest.pastMs = call;
      return;
    }
    this.noteQueued();
    try {
      call.real.call(this.watched.queue, call.commands);
    } catch (error) {
      call.thrown = [error];
    }
  }
}
