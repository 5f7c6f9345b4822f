// Makes the runs that C asks for, one at a time, of a page or a script.
import {constants} from 'node:os';
import {setTimeout as sleep} from 'node:timers/promises';
import type {Browser} from 'playwright-core';
import {launch} from './browser.js';
import {loadScript, messageOf, recordPage, withUsualEnd, type Script} from './drive.js';
import {Recording} from './recording.js';
import type {Settings, Target} from './request.js';
import type {Ending, Run} from './run.js';
import {recordScript} from './script.js';
import type {Signals} from './signals.js';
import {checkSite, openSite} from './site.js';
import {isTrialMessage, TrialNews} from './trial-news.js';
import {afterFirstFrame, until} from './waiting.js';
import {commandOf} from './words.js';

const LOG_CHARACTERS = 4000;

interface Outcome {
  /** As a shell would give it. */
  status: number;
  /** The rest of a sentence about the target. */
  failure: string | undefined;
  /** The end of what it printed. */
  log: string;
}

function explain({status, signal, failure}: Ending, recording: Recording): string | undefined {
  if (failure) return failure;
  if (signal) return `was killed by a signal: ${signal}`;
  if (status) return `failed with exit status ${status}`;
  if (recording.hasFrames) return undefined;
  if (recording.hasDevices) return 'submitted no pass in the frames that were asked for';
  return [...recording.notices].some(notice => !/^(webgl|hidden|lacked|waited) /.test(notice))
    ? 'got no WebGPU device that could be timed'
    : 'never asked for a WebGPU device';
}

function settingsFor({check}: Target, settings: Settings): Settings {
  if (!check) return settings;
  const {durationMs, skip = 0, frames = 0} = check;
  return {...settings, durationMs, options: {...settings.options, skip, frames}};
}

export class Runs {
  /** Of the latest. */
  outcome: Outcome = {status: 0, failure: undefined, log: ''};
  news = new TrialNews();
  readonly #epochMs = Date.now();
  #settings!: Settings;
  #script: Script | undefined;
  #browser: Browser | undefined;
  #stop = new AbortController();
  #running = Promise.resolve(true);
  readonly #written: Uint8Array[] = [];
  /** Each is told once, however many runs have it. */
  readonly #notices = new Set<string>();
  #told = 0;

  constructor(private readonly signals: Signals) {}

  /** This and the next return why they failed. */
  check(target: Target): string | undefined {
    try {
      return void (target.kind === 'script' ? commandOf(target) : checkSite(target));
    } catch (error) {
      return (error as Error).message;
    }
  }

  async open(settings: Settings): Promise<string | undefined> {
    this.#settings = settings;
    try {
      if (settings.script) this.#script = await loadScript(settings.script);
      if (settings.hasPage) this.#browser = await launch(settings);
    } catch (error) {
      return messageOf(error);
    }
    this.signals.listener = name => this.#stop.abort(name);
    if (settings.headed && !settings.forBench && !settings.script && !settings.durationMs)
      this.#notices.add('recording; close the window or press Ctrl-C to stop');
    return undefined;
  }

  async close(): Promise<void> {
    await this.#browser?.close();
    this.signals.listener = undefined;
  }

  start(target: Target): void {
    this.outcome = {status: 0, failure: undefined, log: ''};
    this.news = new TrialNews();
    this.#stop = new AbortController();
    if (this.signals.interruption) this.stop();
    this.#running = this.#run(target)
      .catch((error: unknown) => {
        this.outcome.failure = `could not be recorded: ${messageOf(error)}`;
        this.outcome.status = 1;
      })
      .then(() => true);
  }

  stop(): void {
    this.#stop.abort('SIGTERM');
  }

  ended(timeoutMs: number): Promise<boolean> {
    return Promise.race([this.#running, sleep(timeoutMs, false)]);
  }

  takeRecording(): Uint8Array | undefined {
    return this.#written.length > 0 ? Buffer.concat(this.#written.splice(0)) : undefined;
  }

  takeNotice(): string | undefined {
    return this.#told < this.#notices.size ? [...this.#notices][this.#told++] : undefined;
  }

  async #run(target: Target): Promise<void> {
    const settings = settingsFor(target, this.#settings);
    const {forBench, showsOutput, omitsSource, options, renames} = settings;
    const recording = await Recording.start(bytes => this.#written.push(bytes), omitsSource, renames);
    const print = (text: string): void => {
      if (showsOutput) process.stderr.write(text.replace(/(?![\n\t])\p{Cc}/gu, '\ufffd'));
      else this.outcome.log = (this.outcome.log + text).slice(-LOG_CHARACTERS);
    };
    const {news} = this;
    const {edits, check} = target;
    const trial =
      check || edits.length > 0 ? {edits, checksOutputs: Boolean(check), epochMs: this.#epochMs} : undefined;
    const receive = (json: string): void => (isTrialMessage(json) ? news : recording).receive(json);
    const run = {options, trial, receive, recording, stop: this.#stop.signal, ...(forBench && {print})};
    const ending = await (
      this.#browser && target.kind !== 'script'
        ? this.#runPage(this.#browser, target, settings, run)
        : this.#runScript(target, settings, run)
    ).catch((error: unknown): Ending => ({failure: `could not be recorded: ${messageOf(error)}`}));
    recording.endDevices();
    news.end();
    const failure = explain(ending, recording);
    const signal = ending.signal ? constants.signals[ending.signal] : 0;
    const status = signal ? 128 + signal : ending.status || (failure ? 1 : 0);
    Object.assign(this.outcome, {status, failure});
    await recording.end(status, signal);
    for (const notice of recording.notices) {
      // Beside a device that was timed, these explain nothing.
      if (!recording.hasFrames || !/^(no-webgpu|no-device|webgl|lacked) /.test(notice))
        this.#notices.add(notice.slice(notice.indexOf(' ') + 1));
    }
  }

  async #runPage(browser: Browser, target: Target, settings: Settings, run: Run): Promise<Ending> {
    const site = await openSite(target);
    run.recording.nameOf = site.nameOf;
    try {
      const tell = (message: string): void => void this.#notices.add(message);
      const visit = {...run, settings, script: this.#script, url: site.url, tell};
      const {failure} = await recordPage(browser, withUsualEnd(visit));
      return failure ? {failure: site.nameOf(failure)} : {};
    } finally {
      site.close();
    }
  }

  /** Under bench a script is ended once it is recorded. Under record it runs on. */
  async #runScript(target: Target, settings: Settings, run: Run): Promise<Ending> {
    const {durationMs, forBench} = settings;
    const {recording} = run;
    const ended = new AbortController();
    const {signal} = ended;
    const timeIsUp = afterFirstFrame(recording, durationMs || Infinity, signal);
    Promise.race([timeIsUp, until(() => forBench && recording.hasEnough, signal)]).then(
      () => (forBench ? this.stop() : recording.timeIsUp(true)),
      () => {}
    );
    if (forBench) run.stop.addEventListener('abort', () => recording.cutOpenDevices());
    try {
      return await recordScript(commandOf(target), run);
    } finally {
      ended.abort();
    }
  }
}
