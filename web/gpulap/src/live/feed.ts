// What the live display shows: the device that it follows, that device's figures, or why there are
// none.
import type {Frame, PanelData} from '../../../panels/data.js';
import {best} from '../../../panels/element.js';
import type {Notice} from '../notices.js';
import type {Collector, Rolling} from '../reporting.js';
import type {Source} from '../results.js';

/** Both bounds are the same unless the time is an estimate. */
export interface Bounds {
  low_ns: number;
  high_ns: number;
  /** They are the 95% interval of a mean, and not a median's bounds. */
  mean: boolean;
}

export interface GlancePass {
  /** An index among its part's scopes. */
  scope: number;
  name: string;
  shader_name: string | null;
  kind: string;
  share: number | null;
  /** Of a frame's calls together. Absent if some call in each frame has no time. */
  time?: Bounds;
}

/** What src/report/glance_json.c writes. */
export interface Glance {
  window: number;
  software: boolean;
  errors: boolean;
  /** Each dispatch is timed. */
  disturbed: boolean;
  /** Of `time`, but not of `frames_ns`. */
  stamps_taken_out: boolean;
  frames_per_second: number | null;
  time?: Bounds;
  why_no_time?: string;
  /** Costliest first. */
  passes: GlancePass[];
  why_no_passes?: string;
  /** Each sampled frame's GPU time, or its upper bound. */
  frames_ns: (number | null)[];
}

export type Condition = 'running' | 'idle' | 'lost';

interface Device {
  part: number;
  frames: number;
  lost: boolean;
  /** When it last had new frames. */
  busyAtMs: number;
}

/** So much of the logs takes a millisecond or two to read. */
const BYTES_AT_ONCE = 1 << 17;
const IDLE_MS = 2000;

const conditionOf = ({lost, busyAtMs}: Device): Condition =>
  lost ? 'lost' : performance.now() - busyAtMs > IDLE_MS ? 'idle' : 'running';

export class Feed {
  /** The part that is followed. Undefined until some device has a frame. */
  part: number | undefined;
  #rolling: Rolling | undefined;
  /** Those that have frames, by part. */
  readonly #devices: Device[] = [];
  #runningParts = '';
  /** The source is most of the panels' data, and seldom changes. */
  #withSource: Pick<PanelData, 'shaders' | 'holds_source'> = {shaders: [], holds_source: false};

  constructor(
    private readonly startRolling: () => Promise<Rolling>,
    private readonly sources: () => Source[],
    private readonly notices: Notice[]
  ) {}

  get #collector(): Collector {
    if (!this.#rolling) throw new Error('gpulap: the feed has not started');
    return this.#rolling.collector;
  }

  get condition(): Condition | undefined {
    const device = this.#devices[this.part ?? -1];
    return device && conditionOf(device);
  }

  /** It grows whenever there is anything new to show. */
  get loggedBytes(): number {
    return this.sources().reduce((bytes, {log}) => bytes + log.length, 0);
  }

  /** Reads the logs to their end, in short tasks. */
  async catchUp(): Promise<void> {
    const sources = this.sources();
    if (sources.length === 0) return;
    const rolling = (this.#rolling ??= await this.startRolling());
    while (!rolling.update(sources, BYTES_AT_ONCE)) await new Promise(done => setTimeout(done));
    for (const source of sources) {
      const {part, frames} = rolling.progressOf(source);
      if (part < 0) continue;
      const known = this.#devices[part];
      const busyAtMs = known?.frames === frames ? known.busyAtMs : performance.now();
      this.#devices[part] = {part, frames, busyAtMs, lost: Boolean(source.lost)};
    }
  }

  /** Moves on from a device that has stopped, but only when a device starts or stops: the reader
   * may have chosen a stopped one. */
  follow(): void {
    const running = this.#devices.filter(device => conditionOf(device) === 'running');
    const parts = running.map(({part}) => part).join();
    if (parts !== this.#runningParts && this.condition !== 'running')
      this.part = best(running, ({frames}) => frames)?.part ?? this.part;
    this.#runningParts = parts;
    this.part ??= this.#devices.at(-1)?.part;
  }

  glance(): Glance | undefined {
    if (this.part === undefined) return undefined;
    return JSON.parse(this.#collector.glance(this.part)) as Glance;
  }

  /** JSON for `read`. Only the newest frame has its spans. */
  write(): string {
    return this.#collector.liveData({});
  }

  read(json: string): PanelData {
    const data = JSON.parse(json) as PanelData;
    const known = new Set(this.#withSource.shaders.map(({id}) => id));
    if (!data.shaders.every(({id}) => known.has(id))) {
      const whole = JSON.parse(this.#collector.liveData({source: true})) as PanelData;
      this.#withSource = {shaders: whole.shaders, holds_source: whole.holds_source};
    }
    return {...data, ...this.#withSource};
  }

  /** The same window as before, with nothing left out. */
  pause(): PanelData {
    const json = this.#collector.liveData({spans: true, source: true});
    this.#collector.setPaused(true);
    return JSON.parse(json) as PanelData;
  }

  /** The data of a pause, with any of the frames that followed it and have come since. */
  addLaterFrames(data: PanelData): PanelData {
    const lines = this.#collector.takeText().split('\n').slice(0, -1);
    if (lines.length === 0) return data;
    const later = lines.map(line => JSON.parse(line) as {part: number; frame: Frame});
    const timelines = data.timelines.map((timeline, index) => ({
      ...timeline,
      frames: timeline.frames.concat(later.flatMap(({part, frame}) => (part === index ? frame : [])))
    }));
    return {...data, timelines};
  }

  resume(): void {
    this.#collector.setPaused(false);
    this.#collector.take();
  }

  /** For when no device has a frame. */
  explainAbsence(): string {
    const sources = this.sources();
    if (sources.some(({lost}) => !lost))
      return 'The page has a WebGPU device, but no frame of GPU work has finished on it yet.';
    if (sources.length > 0) return 'The WebGPU device was lost before it finished a frame.';
    return (
      this.notices.filter(({id}) => id !== 'hidden').at(-1)?.message ??
      'The page has not asked for a WebGPU device since it imported gpulap. Put that import first. A device in a worker is not shown here.'
    );
  }
}
