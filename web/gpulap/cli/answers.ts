// All that the worker may ask of the main thread.
import {isatty} from 'node:tty';
import {showPage} from './opener.js';
import {Runs} from './runs.js';
import {Signals} from './signals.js';

const signals = new Signals();
const runs = new Runs(signals);

const streamOf = (descriptor: number): NodeJS.WriteStream =>
  descriptor === 1 ? process.stdout : process.stderr;

export const answers = {
  columns: (descriptor: number) =>
    [1, 2].includes(descriptor) && isatty(descriptor) ? streamOf(descriptor).columns || -1 : 0,
  /** Only Node's own streams give a Windows console the characters that were meant. */
  printOnTerminal: (descriptor: number, text: string) =>
    new Promise<void>(resolve => streamOf(descriptor).write(text, () => resolve())),
  showPage,
  guardDraft: (path: string | undefined) => signals.guard(path),
  holdSignals: () => signals.hold(),
  endBySignal: (number: number) => signals.endBy(number),
  exit: (status: number): void => process.exit(status),

  checkTarget: runs.check.bind(runs),
  openRuns: runs.open.bind(runs),
  closeRuns: runs.close.bind(runs),
  interruption: () => signals.interruption,
  startRun: runs.start.bind(runs),
  stopRun: runs.stop.bind(runs),
  runEnded: runs.ended.bind(runs),
  takeRecording: runs.takeRecording.bind(runs),
  takeEditReport: () => runs.news.reports.shift(),
  takeWritings: () => runs.news.writings.splice(0),
  takeNotice: runs.takeNotice.bind(runs),
  outcome: () => runs.outcome
};

export type Answers = typeof answers;
