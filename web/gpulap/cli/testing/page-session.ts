// Times a page that a test drives. Its logs are copied here, so they outlast a navigation.
import injected from 'built:injected';
import {setTimeout as sleep} from 'node:timers/promises';
import type {Page} from 'playwright-core';
import type {Delivery} from '../../src/delivery.js';
import {Log} from '../../src/log.js';
import {checkOptions, type Options} from '../../src/options.js';
import {Results, type Source} from '../../src/results.js';
import {Workers} from '../workers.js';

const BINDING = '__gpulapTestSend';
const RECORDER = 'globalThis.__gpulapRecorder';
const POLL_MS = 50;
/** After one of these, no frame will come. */
const HOPELESS = /^(no-adapter|content-policy|not-timed) /;

/** Playwright's `Page`, of any version. */
export interface PlaywrightPage {
  url(): string;
  mainFrame(): unknown;
}

/** The results are those of every device in the page, its frames and its workers. */
export class PageSession extends Results {
  readonly #page: Page;
  readonly #workers: Workers;
  readonly #devices = new Map<string, Source>();
  /** Each is an id, a space and a message. */
  readonly #notices = new Set<string>();
  #thrown: Error | undefined;

  private constructor(page: Page, script: string) {
    super();
    this.#page = page;
    this.#workers = new Workers(script, BINDING, json => this.#receive(json));
  }

  /** @internal */
  static async start(page: Page, options: Options): Promise<PageSession> {
    const start = `gpulap.record(${JSON.stringify(options)}, json => globalThis.${BINDING}(json))`;
    const content = `(() => {${injected};\n${RECORDER} ??= ${start};})()`;
    const session = new PageSession(page, content);
    page.on('pageerror', error => (session.#thrown ??= error));
    await page.exposeFunction(BINDING, (json: string) => session.#receive(json));
    await page.addInitScript({content});
    const browser = page.context().browser();
    if (browser?.browserType().name() === 'chromium') await session.#workers.follow(browser, page);
    return session;
  }

  /**
   * Resolves when so many frames have their results, counting from the start. It rejects, with the
   * cause, if the page throws, closes or cannot be timed, or after `timeout` milliseconds.
   */
  async waitForFrames(count: number, {timeout = 30_000} = {}): Promise<void> {
    const deadline = Date.now() + timeout;
    for (let seen; (seen = (await this.live())?.frames.seen ?? 0) < count; await sleep(POLL_MS)) {
      const obstacle = this.#obstacle() ?? (Date.now() > deadline && this.#describeWait(timeout));
      if (obstacle) throw new Error(`gpulap: ${seen} of ${count} frames came: ${obstacle}`);
    }
  }

  override async flush(): Promise<void> {
    await this.#ask('flush');
  }

  /** Stops timing in the documents and workers that are open. The results stay readable. */
  async detach(): Promise<void> {
    await this.#ask('detach');
  }

  /** @internal */
  protected sources(): Source[] {
    return [...this.#devices.values()];
  }

  /** @internal */
  protected override explainNoDevice(): string {
    return this.#obstacle() ?? this.#noticeOf(/./) ?? 'watchPage must be called before the page loads';
  }

  /** Each realm sends its batch the usual way, which keeps them in order. */
  async #ask(call: 'flush' | 'detach'): Promise<void> {
    const expression = `${RECORDER}?.send('${call}')`;
    await Promise.all([
      ...this.#page.frames().map(frame => frame.evaluate(expression).catch(() => undefined)),
      ...this.#workers.evaluate(expression)
    ]);
  }

  #noticeOf(kind: RegExp): string | undefined {
    return [...this.#notices].find(notice => kind.test(notice))?.replace(/^\S+ /, '');
  }

  #obstacle(): string | undefined {
    if (this.#thrown) return `the page threw ${String(this.#thrown)}`;
    if (this.#page.isClosed()) return 'the page was closed';
    return this.#devices.size === 0 ? this.#noticeOf(HOPELESS) : undefined;
  }

  #describeWait(timeout: number): string {
    const cause = this.#noticeOf(/./) ?? 'The page never asked for a device.';
    return `${timeout} ms have passed.${this.#devices.size === 0 ? ` ${cause}` : ''}`;
  }

  #receive(json: string): void {
    const {realm, page, notices, devices} = JSON.parse(json) as Delivery;
    for (const notice of notices) this.#notices.add(notice);
    devices.forEach(({logs, length}, index) => {
      const key = `${realm} ${index}`;
      const log = this.#devices.get(key)?.log ?? new Log();
      this.#devices.set(key, {log, program: page});
      // A batch can come twice.
      if (length > log.length) for (const text of logs) log.add(Buffer.from(text, 'base64'));
    });
  }
}

/** Times each document that the page loads from now on, so call it before `page.goto`. */
export async function watchPage(page: PlaywrightPage, options: Options = {}): Promise<PageSession> {
  checkOptions(options);
  return PageSession.start(page as Page, options);
}
