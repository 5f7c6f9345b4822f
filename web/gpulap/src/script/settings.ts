// How `gpulap record` tells each process of a script to record.
import type {Options} from '../options.js';

/** It holds the settings, as JSON. */
export const VARIABLE = 'GPULAP_SCRIPT';

export interface Settings {
  options: Options;
  /** Each thread that has something to tell adds a file to it, with one message on each line. */
  folder: string;
  /** A file that holds a Trial as JSON. Edited shaders may be too long for a variable. */
  trial?: string;
}
