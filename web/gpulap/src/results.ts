// What a profiler and a session both give. The module that makes these is loaded on first use.
import {saveFile} from './host.js';
import type {Log} from './log.js';
import {tellOfSource} from './notices.js';
import type {Collector, Rolling} from './reporting.js';
import type {Summary} from './summary.js';

export interface Panels {
  /** A `<gpulap-panels>`. */
  readonly element: HTMLElement;
  /** Removes it, and stops feeding it. */
  close(): void;
}

/** @internal */
export interface Source {
  readonly log: Log;
  /** Where it is, if that is not here. */
  readonly program?: string;
  /** Its device is lost or destroyed. */
  readonly lost?: boolean;
  /** Logs the frames that are ready. */
  catchUp?(): void;
  flush?(): Promise<void>;
}

/** @internal */
export const LOADERS = {
  reporting: () => import('./reporting.js'),
  page: () => import('./page.js'),
  overlay: () => import('./overlay.js')
};

export abstract class Results {
  /** @internal The copy that `gpulap record` puts in a page has none of those modules. */
  loaders = LOADERS;
  #rolling: Promise<Rolling> | undefined;
  #panels: Panels | undefined;

  /** @internal */
  protected abstract sources(): Source[];

  /** Waits, for at most 10 s, for the results of every frame that has ended. */
  async flush(): Promise<void> {
    await Promise.all(this.sources().map(source => source.flush?.()));
  }

  /** The whole run, as `gpulap report --json` gives it. It flushes first, as do the next four. */
  async summary(): Promise<Summary> {
    return JSON.parse(await (await this.#whole(false)).summary().text()) as Summary;
  }

  /** The whole run, as `gpulap report` prints it. */
  async table(): Promise<string> {
    return (await this.#whole(false)).table().text();
  }

  /** The file that `gpulap report` reads. */
  async recording(): Promise<Blob> {
    return (await this.#whole(true)).recording();
  }

  /** The page that `gpulap report --html` writes. */
  async html(): Promise<Blob> {
    return this.#pageOf(await this.#whole(false));
  }

  /**
   * The recording, or the page if the name ends in `.html`. A script writes that file, and a page
   * downloads it. Not in a page's worker.
   */
  async save(name = 'gpulap.json'): Promise<void> {
    const isPage = name.endsWith('.html');
    const whole = await this.#whole(!isPage);
    await saveFile(name, isPage ? await this.#pageOf(whole) : whole.recording());
    if (whole.holdsSource) tellOfSource(name);
  }

  /** The last 120 frames whose results have come, without waiting for more; null before the first. */
  async live(): Promise<Summary | null> {
    this.#rolling ??= this.loaders.reporting().then(module => module.Rolling.start());
    const rolling = await this.#rolling;
    rolling.update(this.sources());
    const {collector} = rolling;
    return collector.hasFrames ? (JSON.parse(await collector.summary().text()) as Summary) : null;
  }

  /**
   * Shows the live panels in `parent`, or else a small display over the page that expands to them.
   * A later call moves the same display. Only in a page.
   */
  async showPanels(parent?: Element): Promise<Panels> {
    if (!('document' in globalThis))
      throw new Error("gpulap: the panels need a page; save('gpulap.html') writes one");
    const {showDisplay} = await this.loaders.overlay();
    return (this.#panels = await showDisplay(this, () => this.sources(), parent));
  }

  /** @internal */
  protected explainNoDevice(): string {
    return 'none was asked for after the import';
  }

  /** @internal */
  protected closePanels(): void {
    this.#panels?.close();
  }

  async #pageOf(collector: Collector): Promise<Blob> {
    const {makePage} = await this.loaders.page();
    return new Blob([await makePage(collector)], {type: 'text/html'});
  }

  async #whole(records: boolean): Promise<Collector> {
    const [{collectWhole}] = await Promise.all([this.loaders.reporting(), this.flush()]);
    const sources = this.sources();
    if (sources.length === 0)
      throw new Error(`gpulap: no WebGPU device has been timed: ${this.explainNoDevice()}`);
    return collectWhole(sources, records);
  }
}
