// The command's WebAssembly module: its memory, and text into and out of it.

export interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(bytes: number): number;
  free(block: number): void;
  lap_node_fail(code: number): number;
  lap_node_main(count: number, words: number): number;
  /** Those of src/cli/node/readbacks.h. */
  lap_node_open_stream(stream: number): void;
  lap_node_add_edit(index: number): void;
  lap_node_add_rows(format: number, ...sizes: number[]): void;
  lap_node_write_step(stream: number, kind: number, ...rangesAndLayout: number[]): void;
  lap_node_write_readback(stream: number, name: number, presented: boolean, ...rest: number[]): void;
  lap_node_write_gap(stream: number, frame: number, reason: number): void;
}

export class Memory {
  /** Set once the module has started. */
  c!: Exports;

  /** These two last until the next call to C. An address past 2 GB arrives as a negative number. */
  bytes(at: number, count?: number): Buffer {
    return Buffer.from(this.c.memory.buffer, at >>> 0, count);
  }

  text(at: number): string {
    const rest = this.bytes(at);
    return rest.toString('utf8', 0, rest.indexOf(0));
  }

  /** A block for C to free, ended by a NUL; or NULL for nothing. */
  give(data: Uint8Array | string | undefined): number {
    if (data === undefined) return 0;
    const bytes = typeof data === 'string' ? Buffer.from(data) : data;
    const at = this.c.malloc(bytes.length + 1) >>> 0;
    if (!at) throw new Error('out of memory');
    this.bytes(at, bytes.length + 1).fill(0, bytes.length).set(bytes);
    return at;
  }

  /** Sets errno from one of Node's errors, and returns it. Throws any other. */
  fail(error: unknown): number {
    const {code} = error as NodeJS.ErrnoException;
    if (typeof code !== 'string') throw error;
    const at = this.give(code);
    const number = this.c.lap_node_fail(at);
    this.c.free(at);
    return number;
  }
}
