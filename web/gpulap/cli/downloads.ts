// Keeps what a page downloads. The browser's own copies are deleted when it closes.
import {constants, copyFileSync} from 'node:fs';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import type {BrowserContext, Download} from 'playwright-core';
import {firstLine} from './faults.js';

/** The next recording would replace these. */
const USUAL_OUTPUTS = ['gpulap.json', 'gpulap.html'];
const PATIENCE_MS = 15_000;

/** Into the current folder, as NAME.EXT, or else NAME-2.EXT and so on. Returns which. */
function copyToFreeName(source: string, wanted: string, reserved: string[]): string {
  const {name, ext} = path.parse(wanted);
  for (let number = 1; ; number++) {
    const file = number === 1 ? name + ext : `${name}-${number}${ext}`;
    if (reserved.some(each => path.resolve(each) === path.resolve(file))) continue;
    try {
      copyFileSync(source, file, constants.COPYFILE_EXCL);
      return file;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

/**
 * `outputs` are the files that the command has yet to write. Call the result before the context
 * closes: it waits a while for the downloads that are under way.
 */
export function keepDownloads(
  context: BrowserContext,
  outputs: string[],
  tell: (message: string) => void
): () => Promise<void> {
  const pending = new Map<Download, Promise<void>>();
  const keep = async (download: Download): Promise<void> => {
    const wanted = download.suggestedFilename();
    try {
      const file = copyToFreeName(await download.path(), wanted, [...outputs, ...USUAL_OUTPUTS]);
      tell(`saved the page's download as ${file}`);
    } catch (error) {
      const cause = firstLine((error as Error).message).replace('download.path: ', '');
      tell(`could not save the page's download ${wanted}: ${cause}`);
    }
    pending.delete(download);
  };
  context.on('page', page => page.on('download', download => pending.set(download, keep(download))));
  return async () => {
    await Promise.race([Promise.all(pending.values()), sleep(PATIENCE_MS, undefined, {ref: false})]);
    for (const download of pending.keys()) await download.cancel().catch(() => {});
    await Promise.all(pending.values());
  };
}
