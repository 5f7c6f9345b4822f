// The timing module: the C profiler, less everything that reports. src/web says what each call does.
import base64 from 'built:timing.wasm';
import {compile, type BaseExports} from './wasm.js';

/** C's `bool`, as a result. */
type Flag = 0 | 1;

export interface TimingExports extends BaseExports {
  describeDevice(
    device: number,
    driver: number,
    software: boolean,
    stamps: boolean,
    rawTicks: boolean,
    stepNs: number
  ): void;
  answer(signal: number, succeeded: boolean): void;

  start(
    detail: number,
    frameOn: number,
    every: number,
    overhead: number,
    skip: number,
    frames: number
  ): number;
  endLastFrame(): void;
  stop(): void;
  catchUp(): Flag;
  framesEnded(): number;
  framesLogged(): number;
  hurry(): void;
  isOver(): Flag;
  logState(): void;
  sawAnimation(): void;
  idleSince(beganNs: number, shown: boolean): void;
  addRest(ms: number): void;
  sawTick(): void;
  ticksOfRest(): number;
  sawWait(): void;
  sawReadback(): void;
  sawVisibility(): void;
  endIfReadBack(): Flag;
  endFrame(): void;
  elapsed(): number;
  endCpu(name: number, beginNs: number, activity: number): void;
  count(name: number, amount: number): number;
  countUploads(bytes: number): void;
  countMapped(bytes: number): void;
  textureBytes(
    format: number,
    stencilOnly: boolean,
    width: number,
    height: number,
    layers: number,
    sourceBytes: number
  ): number;
  submit(
    count: number,
    commands: number,
    passes: number,
    dispatches: number,
    draws: number,
    uncountedDraws: number
  ): void;
  noteUnsampled(passes: number, encoders: number): void;
  sawUnsampledSubmit(passes: number): Flag;
  takeTicket(): number;
  testTicket(ticket: number): number;
  queueState(): number;
  loseDevice(): void;
  sawError(message: number, outOfMemory: boolean): void;

  namePipeline(
    label: number,
    entry: number,
    shader: number,
    code: number,
    compute: boolean
  ): number;
  pipelineName(pipeline: number): number;
  buildName(call: number, pipeline: number): number;
  forgetPipeline(pipeline: number): void;
  beginPass(encoder: number, render: boolean, label: number, hasOwnStamps: boolean): number;
  beginClues(): number;
  clueAttachment(
    clues: number,
    depthStencil: boolean,
    view: number,
    texture: number,
    surface: boolean,
    depthFormat: boolean,
    width: number,
    height: number
  ): void;
  cluePipeline(clues: number, pipeline: number): void;
  cluePush(clues: number, label: number): void;
  cluePop(clues: number): void;
  clueWork(clues: number): void;
  endPass(encoder: number, clues: number, label: number): void;
  beginScope(encoder: number, copy: boolean, label?: number): void;
  endScope(encoder: number, copy: boolean): void;
  finish(encoder: number, label: number): number;

  canBorrowStamps(): Flag;
  giveUpStamps(encoder: number): void;
  sawEmptyPass(encoder: number): void;

  timesWork(encoder: number): Flag;
  beginWork(
    encoder: number,
    pipeline: number,
    indirect: boolean,
    x: number,
    y: number,
    z: number
  ): number;
  endWork(encoder: number): void;
  stopSplitting(encoder: number): number;
  pushWorkGroup(encoder: number, label: number): void;
  popWorkGroup(encoder: number): void;
}

/** Values of gpulap_activity and gpulap_work. */
export const Activity = {other: 0, pipeline: 1, shader: 2, upload: 3} as const;
export const Work = {pending: 0, done: 1} as const;

let compiled: Promise<WebAssembly.Module> | undefined;

export function compileTiming(): Promise<WebAssembly.Module> {
  return (compiled ??= compile(base64));
}
