// What `gpulap record` runs first in each page and worker.
import {Courier, SEND_MS} from './delivery.js';
import type {Options} from './options.js';
import {hookSet} from './hooks/patch.js';
import {watch} from './session.js';
import {joinTrial} from './trial/index.js';
import type {Trial} from './trial/messages.js';
import {fixClock, type Loaded} from './trial/replay.js';

export type {Delivery} from './delivery.js';

export interface Recorder {
  /** Detaches, and gives the last batch. */
  finish(): Promise<string>;
  /** Does that to the session, and resolves when what it then has was taken. */
  send(after: 'flush' | 'detach'): Promise<void>;
}

export function record(
  options: Options,
  send: (json: string) => unknown,
  trial?: Trial,
  loaded: Loaded = () => undefined
): Recorder {
  const realm = String(Math.random());
  const finishTrial = trial && joinTrial(trial, realm, send);
  if (trial?.checksOutputs) hookSet(hook => fixClock(hook, trial.epochMs, loaded))();
  const session = watch(options);
  let taken: unknown;
  const courier = new Courier(session, realm, json => (taken = send(json)));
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
      // The command knows which devices it cut short, and marks those.
      for (const {watched} of session.profilers) watched.sawOwnEnd();
      await Promise.all([session.detach(), finishTrial?.()]);
      return courier.batch();
    },
    async send(after): Promise<void> {
      await session[after]();
      courier.sendLogged();
      await taken;
    }
  };
}
