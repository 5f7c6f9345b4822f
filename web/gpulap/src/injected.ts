// What `gpulap record` runs first in each page and worker.
import {Courier, SEND_MS} from './delivery.js';
import type {Options} from './options.js';
import {watch} from './session.js';

export type {Delivery} from './delivery.js';

export interface Recorder {
  /** Detaches, and gives the last batch. */
  finish(): Promise<string>;
}

export function record(options: Options, send: (json: string) => void): Recorder {
  const session = watch(options);
  const courier = new Courier(session, String(Math.random()), send);
  const timer = setInterval(() => courier.sendNews(), SEND_MS);
  // What is sent any later may not arrive.
  addEventListener('beforeunload', () => courier.sendNews());
  addEventListener('pagehide', ({persisted}) =>
    persisted ? courier.sendNews() : courier.sendLast()
  );
  if (!('document' in globalThis)) courier.sendBeforeMessages(globalThis);
  return {
    async finish(): Promise<string> {
      clearInterval(timer);
      session.checkWebGl();
      await session.detach();
      return courier.batch();
    }
  };
}
