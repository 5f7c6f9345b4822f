// Puts the live display in the page, where the page's styles do not reach it.
import '../../panels/index.js';
import {DisplayElement} from './live/display.js';
import {Feed} from './live/feed.js';
import {HOST_TAG} from './live/keys.js';
import {shield} from './live/shield.js';
import type {Notice} from './notices.js';
import {Rolling} from './reporting.js';
import type {Panels, Results, Source} from './results.js';

type Owner = Results & {readonly notices?: Notice[]};

/** An important rule inside a shadow root beats any rule of the page's. */
const RESET = `
  :host { all: initial !important; direction: ltr !important; display: contents !important }
  :host::before, :host::after { content: none !important }`;

const shown = new Map<Owner, Overlay>();

class Overlay implements Panels {
  readonly #host = document.createElement(HOST_TAG);
  readonly #closing = new AbortController();
  readonly display: DisplayElement;
  /** Resolves after the first refresh. */
  readonly started: Promise<void>;

  constructor(
    private readonly owner: Owner,
    sources: () => Source[]
  ) {
    const feed = new Feed(Rolling.start, sources, owner.notices ?? []);
    this.display = new DisplayElement(feed, name => owner.save(name));
    const root = this.#host.attachShadow({mode: 'open'});
    const reset = new CSSStyleSheet();
    reset.replaceSync(RESET);
    root.adoptedStyleSheets = [reset];
    root.append(this.display);
    const {signal} = this.#closing;
    shield(this.#host, signal);
    document.addEventListener('fullscreenchange', () => this.display.raise(), {signal});
    this.started = this.display.start(signal);
  }

  get element(): HTMLElement {
    return this.display.panels;
  }

  /** A floating display goes beside the body, whose content a page may replace. */
  moveTo(parent: Element | undefined): void {
    const holder = parent ?? document.documentElement;
    if (this.#host.parentNode !== holder) holder.append(this.#host);
    this.display.floating = !parent;
  }

  close(): void {
    this.#closing.abort();
    this.#host.remove();
    if (shown.get(this.owner) === this) shown.delete(this.owner);
  }
}

/** An owner has one display, which a later call moves. Only one display floats over a page. */
export async function showDisplay(
  owner: Owner,
  sources: () => Source[],
  parent: Element | undefined
): Promise<Panels> {
  const overlay = shown.get(owner) ?? new Overlay(owner, sources);
  for (const other of shown.values())
    if (!parent && other !== overlay && other.display.floating) other.close();
  shown.set(owner, overlay);
  overlay.moveTo(parent);
  await overlay.started;
  return overlay;
}
