// Opens the page with the profiler in it, and waits until there is a reason to stop.
import injected from 'built:injected';
import {setTimeout as sleep} from 'node:timers/promises';
import {pathToFileURL} from 'node:url';
import type {Browser, BrowserContext, Page} from 'playwright-core';
import type {Request} from './options.js';
import type {Recording} from './recording.js';
import {Workers} from './workers.js';

const BINDING = '__gpulapSend';
const FINISH = 'globalThis.__gpulapRecorder?.finish()';
/** Longer than a page waits for its last results. */
const FINISH_MS = 15_000;
/** How long `--frames` alone waits for the first. */
const PATIENCE_MS = 60_000;

type Script = (page: Page) => unknown;

export async function loadScript(file: string): Promise<Script> {
  const {default: script} = (await import(pathToFileURL(file).href)) as {default: unknown};
  if (typeof script !== 'function')
    throw new Error(`${file} must export a default function, which gets the page`);
  return script as Script;
}

async function open(page: Page, url: string): Promise<void> {
  const response = await page.goto(url, {waitUntil: 'commit', timeout: 60_000});
  if (response && response.status() >= 400)
    throw new Error(`${url} answered with status ${response.status()}`);
}

async function waitForFrames(
  recording: Recording,
  patient: boolean,
  signal: AbortSignal
): Promise<void> {
  const began = Date.now();
  while (
    !recording.isOver &&
    (patient || recording.collector.hasFrames || Date.now() - began < PATIENCE_MS)
  )
    await sleep(50, undefined, {signal});
}

async function run(
  page: Page,
  request: Request,
  script: Script | undefined,
  recording: Recording,
  signal: AbortSignal
): Promise<void> {
  const {durationMs, options, headed} = request;
  await open(page, request.url);
  await page.waitForLoadState('load', {timeout: 60_000}).catch(() => {});
  await Promise.race([
    ...(script ? [script(page)] : []),
    ...(durationMs ? [sleep(durationMs, undefined, {signal})] : []),
    ...(options.frames
      ? [waitForFrames(recording, Boolean(headed || script || durationMs), signal)]
      : [])
  ]);
}

function lastBatches(context: BrowserContext, workers: Workers): Promise<unknown>[] {
  const frames = context.pages().flatMap(page => page.frames());
  return [
    ...frames.map(frame => frame.evaluate(FINISH).catch(() => undefined)),
    ...workers.evaluate(FINISH)
  ];
}

/** What was received stands even if it throws. */
export async function drive(
  browser: Browser,
  request: Request,
  script: Script | undefined,
  recording: Recording,
  interrupted: Promise<void>
): Promise<void> {
  const stop = new AbortController();
  let fail: (error: unknown) => void = () => {};
  const failed = new Promise<never>((_, reject) => (fail = reject));
  const receive = (json: unknown): void => {
    try {
      if (typeof json === 'string') recording.receive(json);
    } catch (error) {
      fail(error);
    }
  };
  const start = `gpulap.record(${JSON.stringify(request.options)}, json => globalThis.${BINDING}(json))`;
  const content = `(() => {${injected};\nglobalThis.__gpulapRecorder ??= ${start};})()`;
  const workers = new Workers(content, BINDING, receive);

  // The profiler is WebAssembly, which the page's own policy may forbid.
  const context = await browser.newContext({
    bypassCSP: true,
    ...(request.headed && {viewport: null})
  });
  await context.exposeFunction(BINDING, receive);
  await context.addInitScript({content});
  await workers.follow(browser);
  const page = await context.newPage();
  page.on('crash', () => fail(new Error('the page crashed')));
  const closed = new Promise(resolve => page.once('close', resolve));
  try {
    await Promise.race([
      run(page, request, script, recording, stop.signal),
      closed,
      interrupted,
      failed
    ]);
  } finally {
    stop.abort();
    const received = Promise.all(lastBatches(context, workers).map(batch => batch.then(receive)));
    await Promise.race([received, sleep(FINISH_MS, undefined, {ref: false}), failed]);
  }
}
