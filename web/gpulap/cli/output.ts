// Writes a file by the rules of src/base/destination.h and file_kinds.h, which cannot reach Node's
// files from WebAssembly.
import * as fs from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';

export interface Kind {
  name: string;
  ending: string;
  /** It begins with `opening` and soon has `mark`, once white space is left out. */
  opening: string;
  mark: string;
  /** Any beginning of it is of use, so what a failure leaves is kept. */
  growing: boolean;
}

export const RECORDING: Kind = {
  name: 'a recording',
  ending: '.json',
  opening: '[{"name":"gpulap"',
  mark: '',
  growing: true
};
export const PAGE: Kind = {
  name: "one of gpulap's pages",
  ending: '.html',
  opening: '<!doctypehtml>',
  mark: '<title>gpulap',
  growing: false
};

type Facts = fs.BigIntStats | undefined;

const codeOf = (error: unknown): string =>
  (error as NodeJS.ErrnoException).code ?? (error as Error).message;

/** Undefined if it fails. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function using<Result>(name: string, flags: fs.OpenMode, use: (file: number) => Result): Result {
  const file = fs.openSync(name, flags);
  try {
    return use(file);
  } finally {
    fs.closeSync(file);
  }
}

const factsOf = (name: string): Facts => attempt(() => fs.statSync(name, {bigint: true}));
const holdsNothing = (facts: Facts): boolean => !facts || (facts.isFile() && facts.size === 0n);

/** Follows links, even to a file that does not exist yet. */
function resolve(name: string): string {
  try {
    return fs.realpathSync.native(name);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
  const folder = fs.realpathSync.native(path.dirname(name));
  const link = attempt(() => fs.readlinkSync(name));
  if (link === undefined) return path.join(folder, path.basename(name));
  return resolve(path.isAbsolute(link) ? link : folder + path.sep + link);
}

function isReplaceable(name: string, {opening, mark, ending}: Kind): boolean {
  const bytes = Buffer.alloc(4096);
  const length = using(name, 'r', file => fs.readSync(file, bytes));
  const start = bytes.toString('latin1', 0, length).replace(/[ \t\r\n]/g, '');
  return (
    opening.startsWith(start) ||
    (start.startsWith(opening) && start.includes(mark)) ||
    (name.endsWith(ending) && /^(?!MZ)[a-zA-Z\d\0]/.test(start))
  );
}

function copyRange(from: number, into: number, start: number, end: number): void {
  const block = Buffer.alloc(1 << 16);
  for (let at = start; at < end; ) {
    const count = fs.readSync(from, block, 0, Math.min(block.length, end - at), at);
    if (count === 0) throw new Error('its draft was cut short');
    at += fs.writeSync(into, block, 0, count, at);
  }
}

/** The part that needs more room goes first, so that a full disk leaves the earlier bytes whole. */
function copyOver(from: number, into: number): void {
  const [size, earlier] = [fs.fstatSync(from).size, fs.fstatSync(into).size];
  try {
    copyRange(from, into, earlier, size);
    fs.fsyncSync(into);
  } catch (error) {
    fs.ftruncateSync(into, earlier);
    throw error;
  }
  copyRange(from, into, 0, Math.min(earlier, size));
  fs.ftruncateSync(into, size);
  fs.fsyncSync(into);
}

/** A path, and what was there at the start. */
class Target {
  readonly found: Facts;

  constructor(readonly path: string) {
    this.found = factsOf(path);
  }

  get isUntouched(): boolean {
    const now = factsOf(this.path);
    const same = (['dev', 'ino', 'size', 'mtimeNs'] as const).every(
      fact => now?.[fact] === this.found?.[fact]
    );
    return same || holdsNothing(now);
  }

  /** Node cannot see an access list, so a file that exists is always written in place. */
  take(draft: string): void {
    const exists = fs.existsSync(this.path);
    if (!exists && attempt(() => (fs.renameSync(draft, this.path), true))) return;
    using(this.path, exists ? fs.constants.O_WRONLY : 'wx', into => {
      try {
        using(draft, 'r', from => copyOver(from, into));
      } catch (error) {
        if (!exists) fs.rmSync(this.path);
        throw error;
      }
    });
  }
}

/** A file that replaces an earlier one only when it is whole. */
export class Output {
  /** These are undefined for a device or a pipe. */
  #wanted?: Target;
  #aside?: Target;
  #draft?: string;

  #file: number | undefined;
  #failure: unknown;

  /** Throws, having changed nothing, if it cannot or must not be written. */
  constructor(
    public name: string,
    private readonly kind: Kind
  ) {
    const found = factsOf(name);
    const explained = <Result>(action: () => Result): Result => {
      try {
        return action();
      } catch (cause) {
        throw new Error(`cannot write ${name}: ${codeOf(cause)}`, {cause});
      }
    };
    if (found?.isFile() && !explained(() => isReplaceable(name, kind)))
      throw new Error(
        `will not write over ${name}: it is not ${kind.name}; remove it, or choose another name`
      );
    this.#file = explained(() =>
      found && !found.isFile() ? fs.openSync(name, fs.constants.O_WRONLY) : this.#beginDraft()
    );
  }

  #beginDraft(): number {
    const wanted = (this.#wanted = new Target(resolve(this.name)));
    if (wanted.found) fs.accessSync(wanted.path, fs.constants.W_OK);
    const {dir, name, ext} = path.parse(wanted.path);
    const aside = new Target(path.join(dir, `${name}.aside${ext}`));
    const earlier = aside.found?.isFile() && attempt(() => isReplaceable(aside.path, this.kind));
    if (!aside.found || earlier) this.#aside = aside;

    // A killed process may have left a draft, and a file may be writable in a folder that is not.
    let stem = wanted.path;
    for (let tries = 0; ; tries++) {
      const draft = `${stem}.partial-${process.pid}${tries ? `-${tries}` : ''}`;
      try {
        const file = fs.openSync(draft, 'wx', wanted.found || stem !== wanted.path ? 0o600 : 0o666);
        this.#draft = draft;
        return file;
      } catch (error) {
        if (codeOf(error) === 'EEXIST') continue;
        const writable = wanted.found || codeOf(error) === 'ENAMETOOLONG';
        if (stem !== wanted.path || !writable) throw error;
        stem = path.join(tmpdir(), 'gpulap');
      }
    }
  }

  /** Nothing is written after a failure, which `keep` then throws. */
  write(data: Uint8Array | string): void {
    try {
      if (!this.#failure && this.#file !== undefined) fs.writeFileSync(this.#file, data);
    } catch (error) {
      this.#failure = error;
    }
  }

  #close(): void {
    const file = this.#file;
    this.#file = undefined;
    try {
      if (file !== undefined) fs.closeSync(file);
    } catch (error) {
      this.#failure ??= error;
    }
  }

  /** Returns where the output now is, if anywhere. */
  #place(draft: string, wanted: Target): string | undefined {
    const worthKeeping = this.kind.growing && !holdsNothing(factsOf(draft));
    if (this.#failure && !worthKeeping) return undefined;
    const mayReplace = !this.#failure || holdsNothing(wanted.found);
    const target = mayReplace && wanted.isUntouched ? wanted : this.#aside;
    try {
      if (!target?.isUntouched) throw new Error('another program has written it');
      target.take(draft);
      return target.path;
    } catch (error) {
      this.#failure ??= error;
    }
    if (worthKeeping) this.#draft = undefined;
    return worthKeeping ? draft : undefined;
  }

  /** Afterwards `name` says where it is, which differs if another has written to the path. */
  keep(): void {
    this.#close();
    const written = this.#draft && this.#wanted && this.#place(this.#draft, this.#wanted);
    const elsewhere = written !== this.#wanted?.path && written;
    this.discard();
    const cause = this.#failure;
    const remains = elsewhere ? `; what was written is in ${elsewhere}` : '';
    if (cause) throw new Error(`cannot write ${this.name}: ${codeOf(cause)}${remains}`, {cause});
    if (elsewhere) this.name = elsewhere;
  }

  /** Does nothing to one that was kept. */
  discard(): void {
    this.#close();
    if (this.#draft) fs.rmSync(this.#draft, {force: true});
    this.#draft = undefined;
  }
}
