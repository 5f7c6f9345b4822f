// C maps a buffer for each encoder, and in a browser a map is dear. So one map serves all that a
// task asks for, or a few ticks of a page that animates. Each resolve stays in the encoder that
// writes its stamps: if that is rejected, no unwritten query is resolved, which can hang a device.
import {asOwn} from './own.js';
import {ticks} from './cadence.js';

/** The longest that a request is held, from tick to tick. */
const HOLD_MS = 200;
/** Well under the number of encoders that C lets await their results. */
const MOST_HELD = 256;
/** The first results show whether the device's stamps can be trusted, so none of them is held. */
const PROMPT_MAPS = 16;

/** What C takes for a buffer that can be mapped. */
export class Mappable {
  /** The buffer that C last asked to have copied to it. */
  source: GPUBuffer | undefined;
  /** Of its latest request: the bytes, and the address of the signal for the answer. */
  size = 0;
  signal = 0;
  /** Once it is mapped: all that the map gave, and the place of its own part. */
  words: Uint32Array | undefined;
  at = 0;
}

export class Readbacks {
  #waiting: Mappable[] = [];
  /** Since when a request has been held, or has been on its way; else negative. */
  #sinceMs = -1;
  #maps = 0;
  readonly #spare: GPUBuffer[] = [];

  /** `answer` gets the requests of each map, once they have their words or never will. */
  constructor(
    private readonly device: GPUDevice,
    private readonly answer: (requests: Mappable[]) => void,
    /** Has C make the requests that are on their way. */
    private readonly wake: () => void
  ) {}

  get isProven(): boolean {
    return this.#maps >= PROMPT_MAPS;
  }

  /** C will make a request once it hears of a submit. */
  expect(): void {
    if (this.#sinceMs < 0) this.#sinceMs = ticks.latestMs;
  }

  /** C leaves the source alone until it has the answer. One that is held needs a later tick. */
  request(mappable: Mappable, mayHold: boolean): void {
    const count = this.#waiting.push(mappable);
    const holds = mayHold && this.isProven;
    this.expect();
    if (count === (holds ? MOST_HELD : 1)) queueMicrotask(() => this.send());
  }

  /** `goesOn` is whether the page submitted in the tick before. */
  sawTick(goesOn: boolean): void {
    if (this.#sinceMs >= 0 && (!goesOn || ticks.latestMs - this.#sinceMs >= HOLD_MS)) this.send();
  }

  send(): void {
    if (this.#sinceMs < 0) return;
    this.wake();
    this.#sinceMs = -1;
    if (this.#waiting.length > 0) asOwn(() => this.#map(this.#waiting.splice(0)));
  }

  #map(requests: Mappable[]): void {
    let total = 0;
    for (const {size} of requests) total += size;
    const buffer = this.#take(total);
    const encoder = this.device.createCommandEncoder({label: 'gpulap'});
    let offset = 0;
    for (const request of requests) {
      const {source, size} = request;
      if (source) encoder.copyBufferToBuffer(source, 0, buffer, offset, size);
      else encoder.clearBuffer(buffer, offset, size);
      request.at = offset / 4;
      offset += size;
    }
    this.device.queue.submit([encoder.finish()]);
    this.#maps++;
    const answer = (): void => {
      const words = this.#read(buffer, total);
      for (const request of requests) request.words = words;
      this.answer(requests);
    };
    void buffer.mapAsync(GPUMapMode.READ, 0, total).then(answer, answer);
  }

  #read(buffer: GPUBuffer, bytes: number): Uint32Array | undefined {
    try {
      if (buffer.mapState !== 'mapped') return undefined;
      const words = new Uint32Array(buffer.getMappedRange(0, bytes)).slice();
      buffer.unmap();
      this.#spare.push(buffer);
      return words;
    } catch {
      // Deno leaves it mapped, and unreadable, when its device is destroyed.
      return undefined;
    }
  }

  #take(least: number): GPUBuffer {
    const spare = this.#spare.pop();
    if (spare && spare.size >= least) return spare;
    spare?.destroy();
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    return this.device.createBuffer({label: 'gpulap', size: 2 * least, usage});
  }
}
