// How `gpulap record` tells each process of a script to record.
import type {Options} from '../options.js';

/** It holds the settings, as JSON. */
export const VARIABLE = 'GPULAP_SCRIPT';

export interface Settings {
  options: Options;
  /** Each thread that has something to tell adds a file to it, with a Delivery on each line. */
  folder: string;
}
