// What the C library itself imports: its streams, the environment and the clock. Node's own WASI
// needs a flag before version 20, and sees only the folders that it was given.
import {readSync, writeSync} from 'node:fs';
import {isatty} from 'node:tty';
import type {Answers} from './answers.js';
import type {Ask} from './asking.js';
import {failure, type Descriptors} from './descriptors.js';
import type {Memory} from './memory.js';

/** What a shell shows for a command that SIGPIPE ended. Node ignores that signal. */
const READER_LEFT = 141;

export function wasiImports(
  memory: Memory,
  descriptors: Descriptors,
  ask: Ask<Answers>
): WebAssembly.ModuleImports {
  const terminals = new Map([1, 2].filter(isatty).map(stream => [stream, new TextDecoder()]));
  const variables = Object.entries(process.env).map(pair => Buffer.from(`${pair.join('=')}\0`));
  const putWord = (at: number, value: number): unknown => memory.bytes(at).writeUInt32LE(value);
  const putLong = (at: number, value: bigint): unknown => memory.bytes(at).writeBigUInt64LE(value);

  const piecesAt = (at: number, count: number): Buffer[] =>
    Array.from({length: count}, (_, index) => memory.bytes(at + 8 * index))
      .map(piece => memory.bytes(piece.readUInt32LE(0), piece.readUInt32LE(4)))
      .filter(({length}) => length > 0);

  function write(descriptor: number, bytes: Buffer): number {
    const decoder = terminals.get(descriptor);
    if (decoder) {
      ask('printOnTerminal', descriptor, decoder.decode(bytes, {stream: true}));
      return bytes.length;
    }
    try {
      return descriptors.transfer(descriptor, writeSync, bytes);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EPIPE' && descriptor === 1)
        ask('exit', READER_LEFT);
      throw error;
    }
  }

  const calls = {
    fd_write(descriptor: number, pieces: number, count: number, written: number) {
      putWord(written, write(descriptor, Buffer.concat(piecesAt(pieces, count))));
    },
    fd_read(descriptor: number, pieces: number, count: number, read: number) {
      const [first] = piecesAt(pieces, count);
      putWord(read, first ? descriptors.transfer(descriptor, readSync, first) : 0);
    },
    fd_seek(descriptor: number, offset: bigint, from: number, position: number) {
      putLong(position, BigInt(descriptors.seek(descriptor, Number(offset), from)));
    },
    fd_close: (descriptor: number) => descriptors.close(descriptor),
    environ_sizes_get(count: number, size: number) {
      putWord(count, variables.length);
      putWord(size, Buffer.concat(variables).length);
    },
    environ_get(pointers: number, text: number) {
      variables.forEach((variable, index) => {
        putWord(pointers + 4 * index, text);
        text += variable.copy(memory.bytes(text));
      });
    },
    clock_time_get(clock: number, _precision: bigint, time: number) {
      putLong(time, clock === 0 ? BigInt(Date.now()) * 1_000_000n : process.hrtime.bigint());
    }
  };

  const absent = (): never => {
    throw failure('ENOSYS');
  };
  const withErrno =
    (call: (...args: never[]) => unknown = absent) =>
    (...args: never[]): number => {
      try {
        call(...args);
        return 0;
      } catch (error) {
        return memory.fail(error);
      }
    };
  return new Proxy({}, {get: (_, name) => withErrno(calls[name as keyof typeof calls])});
}
