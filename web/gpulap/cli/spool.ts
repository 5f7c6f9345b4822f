// The folder in which each thread of a script leaves its batches, one on a line.
import * as fs from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';

const GIVEN = 'given.json';
const block = Buffer.alloc(1 << 20);

export class Spool {
  readonly folder = fs.mkdtempSync(path.join(fs.realpathSync(tmpdir()), 'gpulap-'));
  readonly #files = new Map<string, {position: number; unended: Buffer}>();

  /** Whether any process had a device, or a notice. */
  get wasUsed(): boolean {
    return this.#files.size > 0;
  }

  /** Leaves a text for the script to read, and returns its path. */
  leave(text: string): string {
    const file = path.join(this.folder, GIVEN);
    fs.writeFileSync(file, text);
    return file;
  }

  /** Gives each whole line once. A script that is killed may leave half of one. */
  read(receive: (line: string) => void): void {
    for (const name of fs.readdirSync(this.folder).sort()) {
      if (name === GIVEN) continue;
      const known = this.#files.get(name) ?? {position: 0, unended: Buffer.alloc(0)};
      this.#files.set(name, known);
      const file = fs.openSync(path.join(this.folder, name), 'r');
      try {
        const {size} = fs.fstatSync(file);
        for (let count = 1; count > 0 && known.position < size; known.position += count) {
          count = fs.readSync(file, block, 0, block.length, known.position);
          const bytes = Buffer.concat([known.unended, block.subarray(0, count)]);
          const end = bytes.lastIndexOf('\n') + 1;
          known.unended = bytes.subarray(end);
          for (const line of bytes.toString('utf8', 0, end).split('\n')) if (line) receive(line);
        }
      } finally {
        fs.closeSync(file);
      }
    }
  }

  remove(): void {
    try {
      fs.rmSync(this.folder, {recursive: true, force: true, maxRetries: 3});
    } catch {
      // Windows keeps a file that a process left running still has open.
    }
  }
}
