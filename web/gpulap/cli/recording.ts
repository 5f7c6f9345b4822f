// Takes in what each page and worker sends, and writes the recording as it comes.
import type {Delivery} from '../src/injected.js';
import {Collector} from '../src/reporting.js';
import type {Output} from './output.js';

interface Device {
  /** In the collector. */
  address: number;
  /** Of its log, as far as that has come. */
  length: number;
  over: boolean;
  closed: boolean;
}

export class Recording {
  /** Each is an id, a space and a message. */
  readonly notices = new Set<string>();
  readonly #devices = new Map<string, Device>();

  private constructor(
    readonly collector: Collector,
    private readonly output: Output
  ) {}

  static async start(output: Output): Promise<Recording> {
    return new Recording(await Collector.start(0, true), output);
  }

  get hasDevices(): boolean {
    return this.#devices.size > 0;
  }

  /** Whether every device has timed all the frames that it is going to. */
  get isOver(): boolean {
    return this.collector.hasFrames && [...this.#devices.values()].every(device => device.over);
  }

  receive(json: string): void {
    const {realm, page, notices, devices} = JSON.parse(json) as Delivery;
    for (const notice of notices) this.notices.add(notice);
    devices.forEach(({logs, length, over, closed}, index) => {
      const key = `${realm} ${index}`;
      const known = this.#devices.get(key);
      const device = known ?? {address: this.collector.addDevice(page), length: 0, over, closed};
      this.#devices.set(key, device);
      device.over ||= over;
      device.closed ||= closed;
      // The browser can attach a service worker twice, and each of its batches then comes twice.
      if (length <= device.length) return;
      device.length = length;
      for (const log of logs) this.collector.feed(device.address, Buffer.from(log, 'base64'));
    });
    for (const bytes of this.collector.take()) this.output.write(bytes);
  }

  /** Returns whether it holds any frame. */
  async end(): Promise<boolean> {
    for (const {address, closed} of this.#devices.values())
      this.collector.endDevice(address, closed, false);
    if (!this.collector.hasFrames) return false;
    this.output.write(new Uint8Array(await this.collector.recording().arrayBuffer()));
    this.output.keep();
    return true;
  }
}
