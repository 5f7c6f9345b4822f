// What `gpulap record` runs first in each page and worker. It sends the logs out as they grow.
import {hookSet} from './hooks/patch.js';
import type {Options} from './options.js';
import {watch} from './session.js';

const SEND_MS = 200;

/** One batch, as JSON. */
export interface Delivery {
  realm: string;
  page: string;
  notices: string[];
  /** By device. `logs` are base64, and `length` is the bytes logged up to their end. */
  devices: {logs: string[]; length: number; over: boolean; closed: boolean}[];
}

export interface Recorder {
  /** Detaches, and gives the last batch. */
  finish(): Promise<string>;
}

function toBase64(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += 8192)
    text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(text);
}

export function record(options: Options, send: (json: string) => void): Recorder {
  const session = watch(options);
  const realm = String(Math.random());
  const sent: number[] = [];
  let told = '';
  const batch = (): Delivery => ({
    realm,
    page: location.href.replace(/[?#].*/s, ''),
    notices: (location.protocol === 'about:' ? [] : session.notices).map(
      ({id, message}) => `${id} ${message}`
    ),
    devices: session.profilers.map(({watched}, index) => {
      const {log, backend} = watched;
      // A frame that was read back would otherwise stay open until there is more work.
      if (watched.active) watched.endIfReadBack();
      watched.catchUp();
      const logs = log.since(sent[index] ?? 0).map(toBase64);
      sent[index] = log.length;
      const over = !watched.active || Boolean(watched.c.isOver());
      return {logs, length: log.length, over, closed: backend.closed};
    })
  });
  const sendNews = (): void => {
    const json = JSON.stringify(batch());
    if (json !== told) send((told = json));
  };
  const timer = setInterval(sendNews, SEND_MS);
  const sendLast = (): void => {
    for (const {watched} of session.profilers) watched.end(false);
    sendNews();
  };
  // What is sent any later may not arrive.
  addEventListener('beforeunload', sendNews);
  addEventListener('pagehide', ({persisted}) => (persisted ? sendNews() : sendLast()));
  // A worker gets no warning of its end, which often follows its last message.
  const farewells = 'document' in globalThis ? {} : {postMessage: sendNews, close: sendLast};
  hookSet(hook => {
    for (const [method, before] of Object.entries(farewells) as [string, () => void][])
      hook(
        globalThis,
        method,
        real =>
          function (...args) {
            before();
            return real.apply(this, args);
          }
      );
  })();
  return {
    async finish(): Promise<string> {
      clearInterval(timer);
      session.checkWebGl();
      await session.detach();
      return JSON.stringify(batch());
    }
  };
}
