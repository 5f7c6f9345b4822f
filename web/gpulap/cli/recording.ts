// Takes in what each page, worker and script sends, and writes the recording as it comes.
import type {Delivery} from '../src/delivery.js';
import {Collector} from '../src/reporting.js';

/** The first batch after a moment may hold only what came before it. */
const BATCHES_OF_WORK = 2;
/** What a gap between batches has beyond this is a pause. */
const WORK_GAP_MS = 500;

interface Device {
  /** In the collector. */
  address: number;
  /** Of its log, as far as that has come. */
  length: number;
  over: boolean;
  closed: boolean;
  /** When its log last grew. */
  heardMs: number;
  /** Batches with work in them since the time was up. */
  late: number;
}

export class Recording {
  /** Each is an id, a space and a message. */
  readonly notices = new Set<string>();
  /** Gives a part the name of its page. */
  nameOf = (page: string): string => page;
  /** Between two batches of one device's work. */
  longestGapMs = 0;
  /** Since the first frame, less pauses. */
  workMs = 0;
  readonly #devices = new Map<string, Device>();
  readonly #beganMs = performance.now();
  #timeUp: {dropsRest: boolean} | undefined;
  #cutsOpen = false;

  private constructor(
    private readonly collector: Collector,
    private readonly write: (bytes: Uint8Array) => void
  ) {}

  static async start(
    write: (bytes: Uint8Array) => void,
    omitsSource: boolean,
    renames: string[]
  ): Promise<Recording> {
    const collector = await Collector.start(0, true);
    if (omitsSource) collector.omitSource();
    for (const rule of renames) collector.addRename(rule);
    return new Recording(collector, write);
  }

  get hasDevices(): boolean {
    return this.#devices.size > 0;
  }

  get hasFrames(): boolean {
    return this.collector.hasFrames;
  }

  /** Whether there are submits that will be frames, if nothing else comes. */
  get hasPieces(): boolean {
    return [...this.#devices.values()].some(({address}) => this.collector.holdsPieces(address));
  }

  /** Since the start, or since any device was last heard from. */
  get quietMs(): number {
    const heard = [...this.#devices.values()].map(({heardMs}) => heardMs);
    return performance.now() - Math.max(this.#beganMs, ...heard);
  }

  /** Whether every device has timed all the frames that it is going to. */
  get isOver(): boolean {
    return this.hasFrames && [...this.#devices.values()].every(device => device.over);
  }

  /** Whether some device has had the frames that were asked for. */
  get hasEnough(): boolean {
    return [...this.#devices.values()].some(({address}) => this.collector.hasEnough(address));
  }

  /** Whether, since the time was up, a device has shown that it would have gone on. */
  get isCut(): boolean {
    return [...this.#devices.values()].some(({late}) => late >= BATCHES_OF_WORK);
  }

  /**
   * A device that is still at work from now on has a length that gpulap chose, which a comparison
   * must know. With `dropsRest`, no more is taken from it, or from any new one.
   */
  timeIsUp(dropsRest = false): void {
    this.#timeUp ??= {dropsRest};
  }

  receive(json: string): void {
    const {realm, page, notices, devices} = JSON.parse(json) as Delivery;
    const drops = this.#timeUp?.dropsRest;
    for (const notice of notices) this.notices.add(notice);
    devices.forEach(({logs, length, over, closed}, index) => {
      const key = `${realm} ${index}`;
      const known = this.#devices.get(key);
      if (drops && (!known || known.late >= BATCHES_OF_WORK)) return;
      const device = known ?? this.#add(key, page);
      device.over ||= over;
      device.closed ||= closed;
      // The browser can attach a service worker twice, and each of its batches then comes twice.
      if (length <= device.length) return;
      device.length = length;
      if (this.hasFrames) this.workMs += Math.min(this.quietMs, WORK_GAP_MS);
      this.longestGapMs = Math.max(this.longestGapMs, performance.now() - device.heardMs);
      device.heardMs = performance.now();
      if (this.#timeUp && !over) device.late++;
      for (const log of logs) this.collector.feed(device.address, Buffer.from(log, 'base64'));
    });
    for (const bytes of this.collector.take()) this.write(bytes);
  }

  /** gpulap ends the target, so a device that is left open has not broken off. */
  cutOpenDevices(): void {
    this.#cutsOpen = true;
  }

  /** A device's first submits may become frames only now. */
  endDevices(): void {
    // A run has one length, which is gpulap's choice if it ended any device.
    const isCut = this.isCut || this.hasEnough || this.#cutsOpen;
    for (const {address, closed, late} of this.#devices.values()) {
      const isLate = late >= BATCHES_OF_WORK;
      const isLeftOpen = !closed && (this.#cutsOpen || (isLate && this.#timeUp?.dropsRest === true));
      if (isCut || isLeftOpen) this.collector.cutDevice(address);
      this.collector.endDevice(address, closed || isLeftOpen, false);
    }
    for (const bytes of this.collector.take()) this.write(bytes);
  }

  /** After that. With the target's exit status or signal, if it failed. */
  async end(status: number, signal: number): Promise<void> {
    if (this.hasFrames)
      this.write(new Uint8Array(await this.collector.recording(status, signal).arrayBuffer()));
  }

  #add(key: string, page: string): Device {
    const address = this.collector.addDevice(this.nameOf(page));
    const heardMs = performance.now();
    const device = {address, length: 0, over: false, closed: false, heardMs, late: 0};
    this.#devices.set(key, device);
    return device;
  }
}
