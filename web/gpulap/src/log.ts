// A device's frames, as the messages of src/recording/frame_codec.h. Past a limit, the oldest go,
// but for the catalog's entries, which later frames need.

const CHUNK_BYTES = 1 << 18;
const KEPT_BYTES = 64 << 20;

interface Entry {
  start: number;
  bytes: Uint8Array;
}

interface Chunk {
  /** Bytes logged before it. */
  start: number;
  used: number;
  bytes: Uint8Array;
  entries: Entry[];
}

export class Log {
  /** Bytes logged so far. */
  length = 0;
  readonly #chunks: Chunk[] = [];
  /** Those of the chunks that have gone. */
  readonly #entries: Entry[] = [];

  get trimmed(): boolean {
    return (this.#chunks[0]?.start ?? 0) > 0;
  }

  add(message: Uint8Array, isEntry = false): void {
    let last = this.#chunks.at(-1);
    if (!last || last.used + message.length > last.bytes.length) {
      while (this.length - (this.#chunks[0]?.start ?? this.length) > KEPT_BYTES)
        for (const {start, bytes} of this.#chunks.shift()?.entries ?? [])
          this.#entries.push({start, bytes: bytes.slice()});
      const bytes = new Uint8Array(Math.max(CHUNK_BYTES, message.length));
      this.#chunks.push((last = {start: this.length, used: 0, bytes, entries: []}));
    }
    last.bytes.set(message, last.used);
    if (isEntry)
      last.entries.push({
        start: this.length,
        bytes: last.bytes.subarray(last.used, last.used + message.length)
      });
    last.used += message.length;
    this.length += message.length;
  }

  /** Runs of whole messages, from an earlier `length` on. */
  since(position: number): Uint8Array[] {
    const entries = this.#entries.filter(({start}) => start >= position).map(({bytes}) => bytes);
    const runs = this.#chunks
      .filter(({start, used}) => start + used > position)
      .map(({start, used, bytes}) => bytes.subarray(Math.max(0, position - start), used));
    return entries.concat(runs);
  }
}
