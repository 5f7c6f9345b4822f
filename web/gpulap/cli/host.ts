// The rest of src/cli/node/host.h. Most of it is passed on to the main thread.
import {gzipSync} from 'node:zlib';
import type {Answers} from './answers.js';
import type {Ask} from './asking.js';
import type {Descriptors} from './descriptors.js';
import {fileImports} from './files.js';
import type {Memory} from './memory.js';
import {write} from './writings.js';

export function hostImports(
  memory: Memory,
  descriptors: Descriptors,
  ask: Ask<Answers>
): WebAssembly.ModuleImports {
  const request = (at: number): never => JSON.parse(memory.text(at)) as never;
  const unpacked: Buffer[] = [];
  /** Where C keeps the draft's name, which it chooses later. */
  let draft = 0;
  const creating = (path: string): void => {
    if (draft && path === memory.text(draft)) ask('guardDraft', path);
  };
  return {
    ...fileImports(memory, descriptors, creating),
    columns: (descriptor: number) => ask('columns', descriptor),
    guardDraft(at: number) {
      draft = at;
      if (!at) ask('guardDraft', undefined);
    },
    holdSignals: () => ask('holdSignals'),
    endBySignal: (number: number) => ask('endBySignal', number),
    showPage: (path: number) => memory.give(ask('showPage', memory.text(path))),
    pack: (at: number, count: number) => unpacked.push(Buffer.from(memory.bytes(at, count))),
    endPacking: () => memory.give(gzipSync(Buffer.concat(unpacked.splice(0))).toString('base64')),

    checkTarget: (target: number) => memory.give(ask('checkTarget', request(target))),
    openRuns: (settings: number) => memory.give(ask('openRuns', request(settings))),
    closeRuns: () => ask('closeRuns'),
    interruption: () => ask('interruption'),
    startRun: (target: number) => ask('startRun', request(target)),
    stopRun: () => ask('stopRun'),
    runEnded: (timeoutMs: number) => ask('runEnded', timeoutMs),
    takeRecording: () => memory.give(ask('takeRecording')),
    takeEditReport: () => memory.give(ask('takeEditReport')),
    takeOutputs: () => ask('takeWritings').forEach(writing => write(memory, writing)),
    takeNotice: () => memory.give(ask('takeNotice')),
    runStatus: () => ask('outcome').status,
    runFailure: () => memory.give(ask('outcome').failure),
    runLog: () => memory.give(ask('outcome').log)
  };
}
