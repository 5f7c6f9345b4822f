// One device's side of a checking run: its steps and its outputs, on their way to the command.
import {toBase64} from '../delivery.js';
import type {Watched} from '../watched.js';
import type {DeviceNews, Output, Step} from './messages.js';
import {openFrame} from './rules.js';

const MOST_STEPS = 4096;
const PIECE_BYTES = 1 << 20;

const numbers = new WeakMap<object, number>();
let lastNumber = 0;

/** Of a buffer, a texture or a query set. A view goes by its texture's. */
export function numberOf(resource: object): number {
  if (!numbers.has(resource)) numbers.set(resource, ++lastNumber);
  return numbers.get(resource) as number;
}

export function noteView(view: object, texture: object): void {
  numbers.set(view, numberOf(texture));
}

/** By device, queue and buffer. */
export const streams = new WeakMap<object, Stream>();

export class Stream {
  #steps: Step[] = [];

  constructor(
    readonly watched: Watched,
    private readonly send: (news: DeviceNews) => void
  ) {
    streams.set(watched.device, this).set(watched.queue, this);
    // The command pairs the streams of two runs in the order in which it first hears of them.
    send({kind: 'steps', steps: []});
  }

  /** The number of the open frame, unless that is past those that were asked for. */
  get frame(): number | undefined {
    const {watched} = this;
    if (!watched.active) return undefined;
    const {skip = 0, frames} = watched.options;
    const frame = openFrame(watched);
    return !frames || frame < skip + frames ? frame : undefined;
  }

  add(steps: Step[]): void {
    for (const step of steps) if (this.#steps.push(step) === MOST_STEPS) this.#sendSteps();
  }

  /** Each goes at once, since a script may exit as soon as it has read its result. */
  tell(news: DeviceNews): void {
    this.#sendSteps();
    this.send(news);
  }

  tellOutput(output: Output, content: ArrayBuffer): void {
    const bytes = new Uint8Array(content);
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      this.tell({kind: 'bytes', base64: toBase64(bytes.subarray(at, at + PIECE_BYTES))});
    this.tell({kind: 'output', output});
  }

  #sendSteps(): void {
    if (this.#steps.length > 0) this.send({kind: 'steps', steps: this.#steps.splice(0)});
  }
}
