// The files that C has open. Node cannot seek or duplicate, so each one's position is kept here.
import * as fs from 'node:fs';

interface OpenFile {
  /** Node's own descriptor. */
  real: number;
  /** Null for a pipe, a device or a standard stream. */
  position: number | null;
  users: number;
  /** A path to remove at the end, on a system that would not while it was open. */
  leftOver?: string;
}

/** `readSync` or `writeSync`. */
type Transfer = (real: number, bytes: Buffer, from: number, count: number, at: number | null) => number;

export const failure = (code: string): Error => Object.assign(new Error(code), {code});

const pause = new Int32Array(new SharedArrayBuffer(4));

/** Another process may have set a shared pipe not to block. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const {code} = error as NodeJS.ErrnoException;
      // Windows ends a pipe so.
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(pause, 0, 0, 1);
    }
  }
}

export class Descriptors {
  readonly #files = new Map<number, OpenFile>(
    [0, 1, 2].map(real => [real, {real, position: null, users: Infinity}])
  );
  #next = 3;

  open(path: string, flags: number, mode: number): number {
    const real = fs.openSync(path, flags, mode);
    return this.#add({real, position: fs.fstatSync(real).isFile() ? 0 : null, users: 0});
  }

  /** Takes an open file's name away. */
  unname(descriptor: number, path: string): void {
    try {
      fs.unlinkSync(path);
    } catch {
      this.#file(descriptor).leftOver = path;
    }
  }

  duplicate(descriptor: number): number {
    return this.#add(this.#file(descriptor));
  }

  real(descriptor: number): number {
    return this.#file(descriptor).real;
  }

  close(descriptor: number): void {
    const file = this.#file(descriptor);
    this.#files.delete(descriptor);
    if (--file.users > 0) return;
    fs.closeSync(file.real);
    if (file.leftOver) fs.rmSync(file.leftOver, {force: true});
  }

  /** Returns how many bytes, which may be fewer. */
  transfer(descriptor: number, way: Transfer, bytes: Buffer): number {
    const file = this.#file(descriptor);
    const count = patiently(() => way(file.real, bytes, 0, bytes.length, file.position));
    if (file.position !== null) file.position += count;
    return count;
  }

  /** From the start, the position or the end, as C numbers them. Returns the new position. */
  seek(descriptor: number, offset: number, from: number): number {
    const file = this.#file(descriptor);
    if (file.position === null) throw failure('ESPIPE');
    const position = offset + (from === 2 ? fs.fstatSync(file.real).size : from * file.position);
    if (position < 0) throw failure('EINVAL');
    return (file.position = position);
  }

  #add(file: OpenFile): number {
    file.users++;
    this.#files.set(this.#next, file);
    return this.#next++;
  }

  #file(descriptor: number): OpenFile {
    const file = this.#files.get(descriptor);
    if (!file) throw failure('EBADF');
    return file;
  }
}
