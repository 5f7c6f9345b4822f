// C maps a buffer for each encoder, and in a browser a map is dear. So one map serves all that a
// task asks for. Each resolve stays in the encoder that writes its stamps: if that is rejected, no
// unwritten query is resolved, which can hang a device.

/** What C takes for a buffer that can be mapped. */
export interface Mappable {
  /** The buffer that C last asked to have copied to it. */
  source?: GPUBuffer;
  /** While it is mapped. */
  bytes?: Uint8Array;
}

interface Request {
  mappable: Mappable;
  size: number;
  answer(succeeded: boolean): void;
}

export class Readbacks {
  #waiting: Request[] = [];
  readonly #spare: GPUBuffer[] = [];

  /** `asOwn` runs WebGPU calls past the hooks. `onAnswers` follows each round of answers. */
  constructor(
    private readonly device: GPUDevice,
    private readonly asOwn: (call: () => void) => void,
    private readonly onAnswers: () => void
  ) {}

  /** C leaves the source alone until it has the answer. */
  request(request: Request): void {
    if (this.#waiting.push(request) === 1) queueMicrotask(() => this.send());
  }

  send(): void {
    if (this.#waiting.length > 0) this.asOwn(() => this.#map(this.#waiting.splice(0)));
  }

  #map(requests: Request[]): void {
    const total = requests.reduce((sum, {size}) => sum + size, 0);
    const buffer = this.#take(total);
    const encoder = this.device.createCommandEncoder({label: 'gpulap'});
    let offset = 0;
    for (const {mappable, size} of requests) {
      if (mappable.source) encoder.copyBufferToBuffer(mappable.source, 0, buffer, offset, size);
      else encoder.clearBuffer(buffer, offset, size);
      offset += size;
    }
    this.device.queue.submit([encoder.finish()]);
    const answer = (): void => {
      let mapped = buffer.mapState === 'mapped';
      try {
        if (mapped) this.#share(buffer, total, requests);
      } catch {
        // Deno leaves it mapped, and unreadable, when its device is destroyed.
        mapped = false;
      }
      for (const request of requests) request.answer(mapped);
      this.onAnswers();
    };
    void buffer.mapAsync(GPUMapMode.READ, 0, total).then(answer, answer);
  }

  #share(buffer: GPUBuffer, total: number, requests: Request[]): void {
    const all = new Uint8Array(buffer.getMappedRange(0, total)).slice();
    buffer.unmap();
    this.#spare.push(buffer);
    let offset = 0;
    for (const {mappable, size} of requests)
      mappable.bytes = all.subarray(offset, (offset += size));
  }

  #take(least: number): GPUBuffer {
    const spare = this.#spare.pop();
    if (spare && spare.size >= least) return spare;
    spare?.destroy();
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    return this.device.createBuffer({label: 'gpulap', size: 2 * least, usage});
  }
}
