// A script's side of `gpulap record`. Frames go to a file as they come, so that no way of ending
// loses them, and the script needs no handler for signals.
import {randomBytes} from 'node:crypto';
import {openSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {setInterval} from 'node:timers';
import {parentPort} from 'node:worker_threads';
import {Courier, SEND_MS} from '../delivery.js';
import {hookSet} from '../hooks/patch.js';
import {Log} from '../log.js';
import {watch, type Session} from '../session.js';
import {joinTrial} from '../trial/index.js';
import type {Trial} from '../trial/messages.js';
import {deno, isAllowed} from './runtime.js';
import {VARIABLE, type Settings} from './settings.js';

/** So many batches go at once. After those, a fast loop pays for a write only this often. */
const EAGER_BATCHES = 100;
const LEAST_GAP_MS = 20;

/** A script may load a copy of the package of its own. */
const RECORDED = Symbol.for('gpulap.recorded');

/** A script may outlive the command and its folder, and is not to notice. */
function appender(file: string): (line: string) => void {
  let descriptor: number | undefined;
  let failed = false;
  return line => {
    try {
      if (!failed) writeFileSync((descriptor ??= openSync(file, 'wx')), `${line}\n`);
    } catch {
      failed = true;
    }
  };
}

function sendAsLogged(courier: Courier): void {
  let batches = 0;
  let dueMs = 0;
  const send = (): void => {
    courier.sendLogged();
    dueMs = ++batches < EAGER_BATCHES ? 0 : performance.now() + LEAST_GAP_MS;
  };
  hookSet(hook =>
    hook<Log>(
      Log.prototype,
      'add' satisfies keyof Log,
      real =>
        function (...args) {
          real.apply(this, args);
          if (performance.now() < dueMs) return;
          dueMs = Infinity;
          // C is still at work.
          queueMicrotask(send);
        }
    )
  )();
}

/** A device that has timed all the frames asked for is whole, however the script then ends. */
function closeWhatIsOver(session: Session): void {
  for (const {watched} of session.profilers)
    if (watched.active && watched.c.isOver()) void watched.detach();
}

function sendAtTheEnd(session: Session, courier: Courier): void {
  process.on('exit', () => courier.sendLast());
  if (parentPort) courier.sendBeforeMessages(parentPort);
  else if ('WorkerGlobalScope' in globalThis) courier.sendBeforeMessages(globalThis);
  if (!deno) return;
  addEventListener('unload', () => courier.sendLast());
  // An error that nothing handles ends Deno with no further event.
  for (const event of ['error', 'unhandledrejection'])
    addEventListener(event, () => {
      courier.sendNews();
      for (const {watched} of session.profilers) if (watched.active) watched.c.hurry();
      courier.sendLogged();
    });
}

function readSettings(): Settings | undefined {
  const text = isAllowed({name: 'env', variable: VARIABLE}) && process.env[VARIABLE];
  const settings = text ? (JSON.parse(text) as Settings) : undefined;
  if (!settings || !isAllowed({name: 'write', path: settings.folder})) return undefined;
  return !settings.trial || isAllowed({name: 'read', path: settings.trial}) ? settings : undefined;
}

/** Undefined if the script has outlived the command, which has then removed the file. */
function readTrial(file: string): Trial | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as Trial;
  } catch {
    return undefined;
  }
}

export function recordIfAsked(): void {
  const settings = RECORDED in globalThis ? undefined : readSettings();
  const trial = settings?.trial ? readTrial(settings.trial) : undefined;
  if (!settings || (settings.trial && !trial)) return;
  Object.defineProperty(globalThis, RECORDED, {value: true});
  const session = watch(settings.options);
  const realm = randomBytes(8).toString('hex');
  const append = appender(path.join(settings.folder, realm));
  const courier = new Courier(session, realm, append);
  if (trial) joinTrial(trial, realm, append);
  sendAsLogged(courier);
  sendAtTheEnd(session, courier);
  setInterval(() => {
    closeWhatIsOver(session);
    courier.sendNews();
  }, SEND_MS).unref();
}
