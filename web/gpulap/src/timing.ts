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
  answer(signal: number, succeeded: boolean, ms: number): void;

  start(
    detail: number,
    frameOn: number,
    every: number,
    overhead: number,
    skip: number,
    frames: number,
    keepsSource: boolean,
    seesAll: boolean
  ): number;
  sawOwnEnd(): void;
  endLastFrame(): void;
  stop(): void;
  catchUp(): number;
  framesEnded(): number;
  framesLogged(): number;
  hurry(): void;
  isOver(): Flag;
  logState(): void;
  sawAnimation(): void;
  idleSince(beganNs: number, shown: boolean): void;
  addRest(ms: number): void;
  sawTick(): void;
  sawWait(): void;
  sawReadback(): void;
  sawVisibility(): void;
  endIfReadBack(): void;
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
  ): Flag;
  noteUnsampled(passes: number, encoders: number): void;
  sawUnsampledSubmit(passes: number): Flag;
  takeTicket(): number;
  testTicket(ticket: number): number;
  queueState(): number;
  loseDevice(): void;
  sawError(message: number, outOfMemory: boolean, ofObject: boolean): void;

  countObjects(kind: number, count: number): void;
  addObject(isTexture: boolean, label: number, bytes: number): number;
  relabelObject(account: number, bytes: number, label: number): number;
  removeObject(account: number, bytes: number, destroyed: boolean): void;
  viewBytes(
    format: number,
    isVolume: boolean,
    width: number,
    height: number,
    layers: number,
    firstMip: number,
    mips: number,
    samples: number
  ): number;

  beginPipeline(): number;
  addStage(type: number, entryPoint: number, overrides: number, shader: number, code: number): void;
  endPipeline(pipeline: number, label: number): number;
  pipelineName(pipeline: number): number;
  buildName(call: number, pipeline: number): number;
  forgetPipeline(pipeline: number): void;

  beginSetup(): void;
  addAttachment(
    role: number,
    view: number,
    texture: number,
    format: number,
    isSurface: boolean,
    width: number,
    height: number,
    mip: number,
    samples: number
  ): void;
  addPipeline(pipeline: number): void;
  cluePipeline(pipeline: number): void;
  cluePush(label: number): void;
  cluePop(): void;
  clueWork(): void;
  endSetup(): number;
  setWorkload(...amountsAndUnknown: number[]): void;

  beginPass(encoder: number, render: boolean, label: number, hasOwnStamps: boolean): number;
  endPass(encoder: number, setup: number, hadLabel: boolean, label: number): void;
  beginScope(encoder: number, copy: boolean, label?: number): void;
  endScope(encoder: number, copy: boolean): void;
  finish(encoder: number, label: number): void;

  takeLease(): number;
  useLease(encoder: number, page: number, readback: number, used: number): void;

  canBorrowStamps(): Flag;
  giveUpStamps(encoder: number): void;
  sawEmptyPass(encoder: number): void;

  timesWork(encoder: number): Flag;
  beginWork(
    encoder: number,
    pipeline: number,
    setup: number,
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

/** Values of gpulap_activity, gpulap_work and lap_object_kind, and the bits of catchUp's result. */
export const Activity = {other: 0, pipeline: 1, shader: 2, upload: 3} as const;
export const Work = {pending: 0, done: 1} as const;
export const ObjectKind = {pipeline: 2, shader: 3, bindGroup: 4, other: 5} as const;
export const State = {timed: 1, fenced: 2, frameOfRest: 4} as const;

let compiled: Promise<WebAssembly.Module> | undefined;

export function compileTiming(): Promise<WebAssembly.Module> {
  return (compiled ??= compile(base64));
}
