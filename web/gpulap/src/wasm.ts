// Starts either WebAssembly module, and carries text in and out of it.

/** What src/web/memory.c and the linker export. */
export interface BaseExports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  allocate(bytes: number): number;
  free(block: number): void;
}

/** Enough for any usual name. A longer one goes to C whole, since C cuts it by all of its text. */
const NAME_BYTES = 320;
const NAME_SLOTS = 4;
const NO_SUCH_CALL = 52;

const encoder = new TextEncoder();

/** A module is gzip in base64, which a server's own gzip brings back to the same size. */
export async function compile(base64: string): Promise<WebAssembly.Module> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

export class Wasm<Exports extends BaseExports> {
  /** Views of its memory, which any call can replace. */
  bytes!: Uint8Array;
  words!: Uint32Array;
  #names = 0;
  #nextName = 0;
  #scratch = 0;
  #scratchWords = 0;
  /** The block of each slot that has a long name in it. */
  readonly #longNames: number[] = [];
  #exports!: Exports;

  /** The functions of src/web. */
  get c(): Exports {
    return this.#exports;
  }

  async start(module: WebAssembly.Module, imports: WebAssembly.ModuleImports): Promise<void> {
    const view = (): void => {
      this.bytes = new Uint8Array(this.c.memory.buffer);
      this.words = new Uint32Array(this.c.memory.buffer);
    };
    const instance = await WebAssembly.instantiate(module, {
      gpulap: imports,
      env: {emscripten_notify_memory_growth: view},
      // The C library links some calls on files, and no file is ever opened.
      wasi_snapshot_preview1: new Proxy(
        {},
        {get: (_, name) => () => (String(name).startsWith('environ') ? 0 : NO_SUCH_CALL)}
      )
    });
    this.#exports = instance.exports as unknown as Exports;
    view();
    this.c._initialize();
    this.#names = this.c.allocate(NAME_SLOTS * NAME_BYTES);
  }

  /** The address of a copy, which lasts for the next three of these calls. */
  name(text: unknown = ''): number {
    const at = this.#names + (this.#nextName = (this.#nextName + 1) % NAME_SLOTS) * NAME_BYTES;
    const {bytes} = this;
    const whole = String(text);
    // For the usual short ASCII, a loop is several times faster than the encoder.
    let length = 0;
    for (let code; length < NAME_BYTES - 1 && (code = whole.charCodeAt(length)) < 128;)
      bytes[at + length++] = code;
    let read = length;
    if (read < whole.length)
      ({read, written: length} = encoder.encodeInto(
        whole,
        bytes.subarray(at, at + NAME_BYTES - 1)
      ));
    bytes[at + length] = 0;
    if (read === whole.length) return at;
    this.#exports.free(this.#longNames[this.#nextName] ?? 0);
    return (this.#longNames[this.#nextName] = this.#copy(whole)) || at;
  }

  /** The address of room for so many words, until the next call here; 0 when out of memory. */
  scratch(words: number): number {
    if (words > this.#scratchWords) {
      this.#exports.free(this.#scratch);
      this.#scratch = this.#exports.allocate(8 * words);
      this.#scratchWords = this.#scratch && 2 * words;
    }
    return this.#scratch;
  }

  /** A block for C's free, ended by a NUL; or address 0, when out of memory. */
  #copy(data: Uint8Array | string): number {
    const bytes = typeof data === 'string' ? encoder.encode(data) : data;
    const at = this.#exports.allocate(bytes.length + 1);
    if (at) {
      this.bytes.set(bytes, at);
      this.bytes[at + bytes.length] = 0;
    }
    return at;
  }

  /** Lends `use` a copy of any size, ended by a NUL; or address 0, when out of memory. */
  lend<Result>(data: Uint8Array | string, use: (address: number) => Result): Result {
    const at = this.#copy(data);
    const result = use(at);
    this.c.free(at);
    return result;
  }

  read(address: number): string {
    return new TextDecoder().decode(this.bytes.subarray(address, this.bytes.indexOf(0, address)));
  }
}
