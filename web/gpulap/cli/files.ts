// The first group of src/cli/node/host.h: files by name.
import {randomBytes} from 'node:crypto';
import * as fs from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import type {Descriptors} from './descriptors.js';
import type {Memory} from './memory.js';

const {O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL} = fs.constants;
const NEW = O_RDWR | O_CREAT | O_EXCL;
/** By lap_opening. */
const OPENINGS = [O_RDONLY, O_WRONLY, O_WRONLY | O_CREAT, NEW, NEW];
const PRIVATE = 4;

/** As lap_file_type. */
const typeOf = (facts: fs.BigIntStats): bigint =>
  facts.isFile() ? 1n : facts.isDirectory() ? 2n : facts.isFIFO() ? 3n : 4n;

/** Follows links, even to a file that does not exist yet. */
function resolve(name: string): string {
  try {
    return fs.realpathSync.native(name);
  } catch (error) {
    const namesFolder = name.endsWith('/') || name.endsWith(path.sep);
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || namesFolder || !name) throw error;
  }
  const folder = fs.realpathSync.native(path.dirname(name));
  if (!fs.lstatSync(name, {throwIfNoEntry: false})) return path.join(folder, path.basename(name));
  const link = fs.readlinkSync(name);
  return resolve(path.isAbsolute(link) ? link : folder + path.sep + link);
}

const temporaryName = (ending: string): string =>
  path.join(tmpdir(), `gpulap-${randomBytes(6).toString('hex')}${ending}`);

/** `creating` hears of each path before a new file is made there. */
export function fileImports(
  memory: Memory,
  descriptors: Descriptors,
  creating: (path: string) => void
): WebAssembly.ModuleImports {
  /** The call, which on a failure sets errno and returns `failed`. With no result, it returns true. */
  const call =
    <Args extends number[]>(failed: number, act: (...args: Args) => unknown) =>
    (...args: Args): unknown => {
      try {
        return act(...args) ?? 1;
      } catch (error) {
        memory.fail(error);
        return failed;
      }
    };
  return {
    open: call(-1, (at: number, opening: number) => {
      const [name, flags = O_RDONLY] = [memory.text(at), OPENINGS[opening]];
      if (flags === NEW) creating(name);
      return descriptors.open(name, flags, opening === PRIVATE ? 0o600 : 0o666);
    }),
    openTemporary: call(-1, () => {
      const name = temporaryName('');
      const descriptor = descriptors.open(name, NEW, 0o600);
      descriptors.unname(descriptor, name);
      return descriptor;
    }),
    duplicate: call(-1, (descriptor: number) => descriptors.duplicate(descriptor)),
    facts: call(0, (name: number, descriptor: number, into: number) => {
      const facts = name
        ? fs.statSync(memory.text(name), {bigint: true})
        : fs.fstatSync(descriptors.real(descriptor), {bigint: true});
      const values = [typeOf(facts), facts.dev, facts.ino, facts.size, facts.mtimeNs];
      memory.bytes(into).set(new Uint8Array(new BigUint64Array(values).buffer));
    }),
    resolve: call(0, (name: number) => memory.give(resolve(memory.text(name)))),
    cut: call(0, (descriptor: number, size: number) =>
      fs.ftruncateSync(descriptors.real(descriptor), size)
    ),
    sync: call(0, (descriptor: number) => fs.fsyncSync(descriptors.real(descriptor))),
    move: call(0, (from: number, to: number) => fs.renameSync(memory.text(from), memory.text(to))),
    remove: call(0, (name: number) => fs.unlinkSync(memory.text(name))),
    createFolder: call(0, (name: number) => fs.mkdirSync(memory.text(name))),
    list: call(0, (folder: number) =>
      memory.give([...fs.readdirSync(memory.text(folder)), ''].join('\0'))
    ),
    makeTemporary: call(0, (ending: number) => {
      const name = temporaryName(memory.text(ending));
      fs.writeFileSync(name, '', {flag: 'wx', mode: 0o600});
      return memory.give(name);
    }),
    processNumber: () => process.pid
  };
}
