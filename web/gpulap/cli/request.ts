// What C has read from the command line. src/cli/node/targets.c writes these as JSON.
import type {Options} from '../src/options.js';
import type {Edit} from '../src/trial/messages.js';

export interface Target {
  kind: 'url' | 'folder' | 'file' | 'script';
  name: string;
  /** What follows the path in a folder's or a file's name: nothing, or from a ? or a # on. */
  query: string;
  /** A script's command, quoted; or else it is in `words`. */
  line: string | null;
  words: string[];
  edits: Edit[];
  /** Only for a checking run, which has this window in place of the settings'. */
  check?: Pick<Options, 'skip' | 'frames'> & {durationMs: number};
}

export interface Settings {
  options: Options;
  /** 0 if none was given. */
  durationMs: number;
  forBench: boolean;
  showsOutput: boolean;
  omitsSource: boolean;
  /** Whether any target is one. */
  hasPage: boolean;
  headed: boolean;
  script: string | null;
  browser: string | null;
  browserArgs: string[];
  /** The files that record writes. */
  outputs: string[];
  /** Each is PATTERN=NAME. */
  renames: string[];
}
