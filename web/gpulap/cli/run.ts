// One run of one target, a page or a script: what its recorder is given, and what it answers.
import type {Options} from '../src/options.js';
import type {Trial} from '../src/trial/messages.js';
import type {Recording} from './recording.js';

export interface Run {
  /** For the profiler in each realm. */
  options: Options;
  /** Only for a run with edited shaders, or a checking run. */
  trial: Trial | undefined;
  /** Takes each message as it comes. */
  receive(json: string): void;
  /** What has come so far. The caller ends it. */
  recording: Recording;
  /** Asks for the target's last batch, and then for its end. */
  stop: AbortSignal;
  /** Takes the target's output, and it then has no input. Without it, it has the command's streams. */
  print?: (text: string) => void;
}

/** Empty if all went well. An end that `stop` brought about is none of these. */
export interface Ending {
  status?: number;
  signal?: NodeJS.Signals;
  /** What went wrong, as the rest of a sentence about the target: "threw TypeError: …". */
  failure?: string;
}

/** It is started as it is, with no shell. */
export interface Command {
  words: string[];
  /** Added to the command's own. */
  environment: Record<string, string>;
}
