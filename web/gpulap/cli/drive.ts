// Opens a page with the profiler in it, and waits until there is a reason to stop.
import injected from 'built:injected';
import {once} from 'node:events';
import {setTimeout as sleep} from 'node:timers/promises';
import {pathToFileURL} from 'node:url';
import type {Browser, BrowserContext, Page} from 'playwright-core';
import {keepDownloads} from './downloads.js';
import {consoleLine, firstLine, watchForFaults} from './faults.js';
import {Loading} from './loading.js';
import type {Settings} from './request.js';
import type {Ending, Run} from './run.js';
import {afterFirstFrame, callTime, hasFinished, isStill, passing, until} from './waiting.js';
import {Workers} from './workers.js';

const BINDING = '__gpulapSend';
const LOADED = '__gpulapLoaded';
const FINISH = 'globalThis.__gpulapRecorder?.finish()';
/** A new tab, before the page loads in it. It has no WebGPU, and that is no fault. */
const IS_BLANK = "location.href === 'about:blank' && !isSecureContext";
/** Longer than a page waits for its last results. */
const FINISH_MS = 15_000;
/** For a page to load, and for each frame. */
const PATIENCE_MS = 60_000;
/** A page has no end of its own. */
const USUAL = {recordMs: 5000, benchMs: 2000, benchFrames: 60, deviceMs: 15_000};
/** Of the files that a page could not load, so many are named. */
const MOST_LACKS = 5;

export type Script = (page: Page) => unknown;

export interface Visit extends Run {
  url: string;
  settings: Settings;
  script: Script | undefined;
  /** Gives the user a message at once. */
  tell(message: string): void;
  /** Ends it after so much work, which leaves out its pauses, as for loading. */
  workMs?: number;
}

/** Adds an end, if the user chose none. */
export function withUsualEnd(visit: Visit): Visit {
  const {options, durationMs, script, headed, forBench} = visit.settings;
  if (durationMs || script || options.frames || (headed && !forBench)) return visit;
  return forBench
    ? {...visit, workMs: USUAL.benchMs, options: {...options, frames: USUAL.benchFrames}}
    : {...visit, workMs: USUAL.recordMs};
}

export const messageOf = (error: unknown): string =>
  firstLine(error instanceof Error ? error.message : String(error)).replace(
    /^(gpulap|page\.goto): /,
    ''
  );

export async function loadScript(file: string): Promise<Script> {
  const {default: script} = (await import(pathToFileURL(file).href).catch((error: unknown) => {
    throw new Error(`cannot load ${file}: ${messageOf(error)}`);
  })) as {default: unknown};
  if (typeof script !== 'function')
    throw new Error(`${file} must export a default function, which gets the page`);
  return script as Script;
}

async function open(page: Page, url: string): Promise<void> {
  const response = await page
    .goto(url, {waitUntil: 'commit', timeout: PATIENCE_MS})
    .catch((error: unknown) => {
      throw new Error(`did not load: ${messageOf(error).replace(/ at \S+$/, '')}`);
    });
  if (response && response.status() >= 400)
    throw new Error(`did not load: it answered with status ${response.status()}`);
  await page.waitForLoadState('load', {timeout: PATIENCE_MS}).catch(() => {});
}

async function follow(script: Script, page: Page): Promise<void> {
  try {
    await script(page);
  } catch (error) {
    if (!page.isClosed()) throw new Error(`could not be driven by --script: ${messageOf(error)}`);
  }
}

/** Resolves once it seems that what is waited for will never come, and says so. */
async function giveUpWaiting({recording, workMs}: Visit, signal: AbortSignal): Promise<void> {
  const [hasWaited, deviceIsLate] = [passing(PATIENCE_MS), passing(USUAL.deviceMs)];
  const complaint = (): string | undefined => {
    if (workMs && !recording.hasDevices && deviceIsLate())
      return `${USUAL.deviceMs / 1000} s for a device; --frames or --duration can wait longer`;
    if (recording.hasFrames ? recording.quietMs < PATIENCE_MS : !hasWaited()) return undefined;
    return recording.hasFrames
      ? 'a minute for another frame; --script can drive a page that draws on demand'
      : 'a minute for the first frame';
  };
  await until(() => complaint() !== undefined, signal);
  recording.notices.add(`waited waited ${complaint()}`);
}

async function waitForEnd(
  page: Page,
  visit: Visit,
  loading: Loading | undefined,
  signal: AbortSignal
): Promise<void> {
  const {script, recording, options, workMs} = visit;
  const {durationMs, forBench, headed} = visit.settings;
  await open(page, visit.url);
  const isPatient = script || (!forBench && (headed || durationMs));
  const hasFrames = (): boolean => recording.isOver || (forBench && recording.hasEnough);
  const isDone = (): boolean => hasFinished(recording) && !loading?.explainsSilence;
  const timeIsUp = (): Promise<void> =>
    forBench ? afterFirstFrame(recording, durationMs, signal) : until(passing(durationMs), signal);
  await Promise.race([
    ...(script ? [follow(script, page)] : []),
    ...(durationMs ? [timeIsUp()] : []),
    ...(options.frames ? [until(hasFrames, signal)] : []),
    ...(workMs ? [until(() => recording.workMs >= workMs || isDone(), signal)] : []),
    // gpulap may have chosen a checking run's frames, and the page may have fewer.
    ...(loading && !script ? [until(isDone, signal)] : []),
    ...(isPatient ? [] : [giveUpWaiting(visit, signal)])
  ]);
  if (!isStill(recording) && !(options.frames && hasFrames())) await callTime(recording, signal);
}

/** A page that broke may go on, and its user may want its frames. Those of a bench are of no use. */
function givesUp({settings, script, recording}: Visit): boolean {
  return settings.forBench || (!(settings.headed || settings.durationMs || script) && isStill(recording));
}

function lastBatches(context: BrowserContext, workers: Workers): Promise<unknown>[] {
  const frames = context.pages().flatMap(page => page.frames());
  return [
    ...frames.map(frame => frame.evaluate(FINISH).catch(() => undefined)),
    ...workers.evaluate(FINISH)
  ];
}

async function visitIn(context: BrowserContext, browser: Browser, visit: Visit): Promise<Ending> {
  const {recording, stop} = visit;
  let fault: string | undefined;
  const broke = (how: string): void => void (fault ??= how);
  let fail: (error: unknown) => void = () => {};
  const failed = new Promise<void>(resolve => (fail = error => resolve(broke(messageOf(error)))));
  const receive = (json: unknown): void => {
    try {
      if (typeof json === 'string') visit.receive(json);
    } catch (error) {
      fail(`could not be recorded: ${messageOf(error)}`);
    }
  };
  const [options, trial] = [visit.options, visit.trial].map(value => JSON.stringify(value));
  const send = `json => globalThis.${BINDING}(json)`;
  const start = `gpulap.record(${options}, ${send}, ${trial}, began => globalThis.${LOADED}?.(began))`;
  const content = `(() => {if (${IS_BLANK}) return;\n${injected};\nglobalThis.__gpulapRecorder ??= ${start};})()`;
  const workers = new Workers(content, BINDING, receive, text =>
    broke(`threw ${firstLine(text)}`)
  );

  watchForFaults(context, broke, how => {
    if (recording.notices.size < MOST_LACKS) recording.notices.add(`lacked The page ${recording.nameOf(how)}.`);
  });
  context.on('console', message => visit.print?.(consoleLine(message, recording.nameOf)));
  await context.exposeFunction(BINDING, receive);
  const loading = visit.trial?.checksOutputs ? new Loading(context) : undefined;
  if (loading) await context.exposeFunction(LOADED, (began: boolean) => loading.ended(began));
  await context.addInitScript({content});
  await workers.follow(browser);
  const page = await context.newPage();
  page.on('crash', () => fail('crashed'));
  const ended = new AbortController();
  const {signal} = ended;
  await Promise.race([
    waitForEnd(page, visit, loading, signal).catch((error: unknown) => signal.aborted || fail(error)),
    until(() => fault !== undefined && givesUp(visit), signal),
    new Promise(resolve => page.once('close', resolve)),
    // Whoever stopped it chose its length, if it goes on.
    (stop.aborted ? Promise.resolve() : once(stop, 'abort', {signal})).then(() =>
      callTime(recording, signal)
    ),
    failed
  ]);
  ended.abort();
  const received = Promise.all(lastBatches(context, workers).map(batch => batch.then(receive)));
  await Promise.race([received, sleep(FINISH_MS, undefined, {ref: false})]);
  await workers.leave();
  return fault ? {failure: fault} : {};
}

/** In a context of its own, which shares no cache or storage with an earlier one. */
export async function recordPage(browser: Browser, visit: Visit): Promise<Ending> {
  const {headed, forBench, outputs} = visit.settings;
  // The profiler is WebAssembly, which the page's own policy may forbid.
  const context = await browser.newContext({
    bypassCSP: true,
    ...(headed && {viewport: null})
  });
  const finishDownloads = headed && !forBench ? keepDownloads(context, outputs, visit.tell) : undefined;
  try {
    return await visitIn(context, browser, visit);
  } finally {
    await finishDownloads?.();
    await context.close().catch(() => {});
  }
}
