// Hands a session's logs to `gpulap record`, in batches, as they grow.
import {hookSet} from './hooks/patch.js';
import {programName} from './host.js';
import type {Session} from './session.js';

export const SEND_MS = 200;

/** One batch, as JSON. */
export interface Delivery {
  realm: string;
  page: string;
  notices: string[];
  /** By device. `logs` are base64, and `length` is the bytes logged up to their end. */
  devices: {logs: string[]; length: number; over: boolean; closed: boolean}[];
}

export function toBase64(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += 8192)
    text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(text);
}

export class Courier {
  readonly #sent: number[] = [];
  #told = '';

  /** `realm` tells this page or thread from the run's others. */
  constructor(
    private readonly session: Session,
    private readonly realm: string,
    private readonly send: (json: string) => void
  ) {}

  /** What has been logged since the last batch. */
  batch(): string {
    const {session, realm} = this;
    const page = programName();
    const notices = page.startsWith('about:') ? [] : session.notices;
    return JSON.stringify({
      realm,
      page,
      notices: notices.map(({id, message}) => `${id} ${message}`),
      devices: session.profilers.map(({watched}, index) => {
        const {log, backend} = watched;
        const logs = log.since(this.#sent[index] ?? 0).map(toBase64);
        this.#sent[index] = log.length;
        const over = !watched.active || Boolean(watched.c.isOver());
        return {logs, length: log.length, over, closed: backend.closed};
      })
    } satisfies Delivery);
  }

  sendLogged(): void {
    const {profilers, notices} = this.session;
    if (profilers.length + notices.length === 0) return;
    const json = this.batch();
    if (json !== this.#told) this.send((this.#told = json));
  }

  sendNews(): void {
    for (const {watched} of this.session.profilers) {
      // A frame that was read back would otherwise stay open until there is more work.
      if (watched.active && watched.cadence.mapping?.mapState !== 'pending') watched.endIfReadBack();
      watched.catchUp();
    }
    this.sendLogged();
  }

  /** Gives up on the results that have not come. */
  sendLast(): void {
    for (const {watched} of this.session.profilers) watched.end(false);
    this.sendLogged();
  }

  /** A worker gets no warning of its end, which often follows its last message. */
  sendBeforeMessages(port: object): void {
    const farewells = {postMessage: () => this.sendNews(), close: () => this.sendLast()};
    hookSet(hook => {
      for (const [method, before] of Object.entries(farewells))
        if (method === 'postMessage' || port === globalThis)
          hook(
            port,
            method,
            real =>
              function (...args) {
                before();
                return real.apply(this, args);
              }
          );
    })();
  }
}
