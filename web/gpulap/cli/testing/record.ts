// One call for a whole run. It is the command's work, so that a test sees what the command would.
import {execFile} from 'node:child_process';
import {mkdtemp, rm} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {tellOfSource} from '../../src/notices.js';
import {checkOptions, type Options} from '../../src/options.js';
import type {Summary} from '../../src/summary.js';

export interface RecordOptions extends Options {
  /** Where to keep the recording. Without it, none is kept. */
  output?: string;
  /** More of the command's flags, such as `['--duration', '2s']`. */
  flags?: string[];
}

function flagsFor({detail, frameOn, every, overhead, skip, frames, source}: Options): string[] {
  const values = {detail, 'frame-on': frameOn, every, skip, frames};
  return [
    ...Object.entries({...values, overhead: overhead && `${100 * overhead}%`}).flatMap(
      ([name, value]) => (value ? [`--${name}`, String(value)] : [])
    ),
    ...(source === false ? ['--no-source'] : [])
  ];
}

/** Gives what it printed. */
function gpulap(words: string[]): Promise<string> {
  const command = [path.join(__dirname, 'cli.js'), ...words];
  return new Promise((resolve, reject) => {
    execFile(process.execPath, command, {maxBuffer: Infinity}, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      reject(new Error(`gpulap ${words[0]} ended with ${error.signal ?? error.code}:\n${stderr}`));
    }).stdin?.end();
  });
}

/**
 * Does what `npx gpulap record` does, and gives the summary. The target is a URL, a folder or an
 * HTML file; or the words of a command, as in `['node', 'app.mjs']`. It rejects, with the cause, if
 * the page or the script fails or nothing is recorded.
 */
export async function record(
  target: string | string[],
  {output, flags = [], ...options}: RecordOptions = {}
): Promise<Summary> {
  checkOptions(options);
  const folder = await mkdtemp(path.join(tmpdir(), 'gpulap-'));
  const file = path.resolve(output ?? path.join(folder, 'gpulap.json'));
  try {
    const targetWords = typeof target === 'string' ? [target] : ['--', ...target];
    await gpulap(['record', '-o', file, ...flagsFor(options), ...flags, ...targetWords]);
    const summary = JSON.parse(await gpulap(['report', '--json', file])) as Summary;
    if (output && summary.holds_source) tellOfSource(output);
    return summary;
  } finally {
    await rm(folder, {recursive: true, force: true});
  }
}
