// The reporting module, src/web/reporting.c. It needs no DOM, so `gpulap record` uses it too.
import base64 from 'built:reporting.wasm';
import {programName} from './host.js';
import type {Log} from './log.js';
import type {Source} from './results.js';
import {compile, Wasm, type BaseExports} from './wasm.js';

const ROLLING_FRAMES = 120;

type Flag = 0 | 1;
type Bytes = Uint8Array<ArrayBuffer>;

interface ReportingExports extends BaseExports {
  start(window: number, records: boolean): void;
  omitSource(): void;
  holdsPieces(device: number): Flag;
  addRename(rule: number): Flag;
  addDevice(program: number): number;
  feed(device: number, bytes: number, count: number): Flag;
  endDevice(device: number, complete: boolean, anyway: boolean): Flag;
  hasEnough(device: number): Flag;
  cutDevice(device: number): void;
  partCount(): number;
  holdsSource(): Flag;
  endRecording(status: number, signal: number): void;
  writeSummary(): Flag;
  writeTable(): Flag;
  writePanels(outlinesFrames: boolean, omitsSource: boolean): Flag;
  writeGlance(part: number): Flag;
  partOf(device: number): number;
  framesOf(device: number): number;
  setPaused(paused: boolean): void;
}

let compiled: Promise<WebAssembly.Module> | undefined;

function check(succeeded: number): number {
  if (!succeeded) throw new Error('gpulap: the frames are damaged, or too many for memory');
  return succeeded;
}

export class Collector {
  readonly #wasm = new Wasm<ReportingExports>();
  #written: Bytes[] = [];

  /** A window of 0 covers every frame. */
  static async start(window: number, records: boolean): Promise<Collector> {
    const collector = new Collector();
    const wasm = collector.#wasm;
    const write = (_: number, at: number, count: number): number => {
      collector.#written.push(wasm.bytes.slice(at, at + count));
      return 0;
    };
    await wasm.start(await (compiled ??= compile(base64)), {write});
    wasm.c.start(window, records);
    return collector;
  }

  get hasFrames(): boolean {
    return this.#wasm.c.partCount() > 0;
  }

  get holdsSource(): boolean {
    return Boolean(this.#wasm.c.holdsSource());
  }

  /** A rule of --rename, before the first device. */
  addRename(rule: string): void {
    check(this.#wasm.lend(rule, at => at && this.#wasm.c.addRename(at)));
  }

  /** For one device of the page at this address. */
  addDevice(page: string): number {
    return check(this.#wasm.c.addDevice(this.#wasm.name(page)));
  }

  feed(device: number, messages: Uint8Array): void {
    check(this.#wasm.lend(messages, at => at && this.#wasm.c.feed(device, at, messages.length)));
  }

  /** Before any device. */
  omitSource(): void {
    this.#wasm.c.omitSource();
  }

  /** Whether it has first submits that are not yet known to be one frame or many. */
  holdsPieces(device: number): boolean {
    return Boolean(this.#wasm.c.holdsPieces(device));
  }

  /** Whether it has had all the frames that were asked for. */
  hasEnough(device: number): boolean {
    return Boolean(this.#wasm.c.hasEnough(device));
  }

  /** Before its end: it was still at work when gpulap stopped. */
  cutDevice(device: number): void {
    this.#wasm.c.cutDevice(device);
  }

  /** With `anyway`, it is a part even if it has no frames. */
  endDevice(device: number, complete: boolean, anyway: boolean): void {
    check(this.#wasm.c.endDevice(device, complete, anyway));
  }

  /** What has been written of the recording since the last call. */
  take(): Bytes[] {
    return this.#written.splice(0);
  }

  /** The rest of the recording. It comes before any report. */
  recording(status = 0, signal = 0): Blob {
    this.#wasm.c.endRecording(status, signal);
    return new Blob(this.take(), {type: 'application/json'});
  }

  summary(): Blob {
    return this.#report(this.#wasm.c.writeSummary());
  }

  table(): Blob {
    return this.#report(this.#wasm.c.writeTable());
  }

  panelData(): Blob {
    return this.#report(this.#wasm.c.writePanels(false, false));
  }

  progressOf(device: number): {part: number; frames: number} {
    return {part: this.#wasm.c.partOf(device), frames: this.#wasm.c.framesOf(device)};
  }

  /** JSON for the small live display. */
  glance(part: number): string {
    check(this.#wasm.c.writeGlance(part));
    return this.takeText();
  }

  /** The panels' JSON, with those of its two largest pieces that are asked for. */
  liveData({spans = false, source = false}): string {
    check(this.#wasm.c.writePanels(!spans, !source));
    return this.takeText();
  }

  /** Straight after `liveData`. While paused, the next few frames are written as they are fed. */
  setPaused(paused: boolean): void {
    this.#wasm.c.setPaused(paused);
  }

  takeText(): string {
    const decoder = new TextDecoder();
    return this.take()
      .map(bytes => decoder.decode(bytes, {stream: true}))
      .join('');
  }

  #report(written: Flag): Blob {
    check(written);
    return new Blob(this.take());
  }
}

/** There must be a source. */
export async function collectWhole(sources: Source[], records: boolean): Promise<Collector> {
  const collector = await Collector.start(0, records);
  for (const {log, program = programName()} of sources) {
    const device = collector.addDevice(program);
    for (const messages of log.since(0)) collector.feed(device, messages);
    collector.endDevice(device, !log.trimmed, log === sources.at(-1)?.log && !collector.hasFrames);
    if (log.trimmed) console.warn('gpulap: only the newest 64 MB of frames were kept.');
  }
  return collector;
}

/** Follows logs as they grow. */
export class Rolling {
  readonly #followed = new Map<Log, {device: number; position: number; unfed: Uint8Array[]}>();

  private constructor(readonly collector: Collector) {}

  static async start(): Promise<Rolling> {
    return new Rolling(await Collector.start(ROLLING_FRAMES, false));
  }

  /** Feeds what has been logged, but stops once past `mostBytes`. Returns whether that was all. */
  update(sources: Source[], mostBytes = Infinity): boolean {
    const {collector} = this;
    for (const source of sources) {
      source.catchUp?.();
      const {log, program} = source;
      const {
        device = collector.addDevice(program ?? programName()),
        position = 0,
        unfed: left = []
      } = this.#followed.get(log) ?? {};
      const unfed = left.concat(log.since(position));
      this.#followed.set(log, {device, position: log.length, unfed});
      for (let messages; mostBytes > 0 && (messages = unfed.shift()); mostBytes -= messages.length)
        collector.feed(device, messages);
      if (unfed.length > 0) return false;
    }
    return true;
  }

  /** The source's index among the parts, or -1 until it has a frame, and its count of frames. */
  progressOf({log}: Source): {part: number; frames: number} {
    const followed = this.#followed.get(log);
    return followed ? this.collector.progressOf(followed.device) : {part: -1, frames: 0};
  }
}
