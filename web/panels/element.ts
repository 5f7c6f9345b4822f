// What every element here shares: the theme, and a size and colours for those that paint.
import {LitElement, unsafeCSS, type CSSResultGroup, type PropertyDeclarations} from 'lit';
import theme from './theme.css';

export const stylesWith = (...sheets: string[]): CSSResultGroup =>
  [theme, ...sheets].map(sheet => unsafeCSS(sheet));

export function define(name: string, element: CustomElementConstructor): void {
  if (!customElements.get(name)) customElements.define(name, element);
}

const colourNames = [
  'text',
  'muted',
  'line',
  'card',
  'accent',
  'warn',
  'compute',
  'render',
  'copy',
  'group',
  'cpu'
] as const;
export type Palette = Record<(typeof colourNames)[number] | 'font', string>;

/** An element with a canvas, which must paint again when its width or the colour scheme changes. */
export abstract class Painted extends LitElement {
  static override properties: PropertyDeclarations = {theme: {attribute: false}};
  declare theme: string | undefined;
  protected width = 0;
  #palette: {theme: string | undefined; colours: Palette} | undefined;
  #scheme = matchMedia('(prefers-color-scheme: dark)');
  #sizes = new ResizeObserver(([entry]) => {
    this.width = Math.floor(entry?.contentRect.width ?? 0);
    this.#restyle();
  });
  #restyle = (): void => {
    this.#palette = undefined;
    this.requestUpdate();
  };

  override connectedCallback(): void {
    super.connectedCallback();
    this.#sizes.observe(this);
    this.#scheme.addEventListener('change', this.#restyle);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#sizes.disconnect();
    this.#scheme.removeEventListener('change', this.#restyle);
  }

  protected get paletteIsStale(): boolean {
    return !this.#palette || this.#palette.theme !== this.theme;
  }

  /** A canvas knows no CSS variables, so an element works them out. */
  protected get palette(): Palette {
    if (this.#palette && !this.paletteIsStale) return this.#palette.colours;
    const probe = this.renderRoot.appendChild(document.createElement('span'));
    const style = getComputedStyle(probe);
    const colours = {font: style.fontFamily} as Palette;
    probe.style.setProperty('forced-color-adjust', 'none');
    for (const name of colourNames) {
      probe.style.color = `var(--${name})`;
      colours[name] = style.color;
    }
    probe.remove();
    this.#palette = {theme: this.theme, colours};
    return colours;
  }
}

export const faded = (rgb: string, opacity: number): string =>
  rgb.replace('rgb(', 'rgba(').replace(')', `, ${opacity})`);

export const clamp = (value: number, low: number, high: number): number =>
  Math.max(low, Math.min(high, value));

/** The item with the greatest score; the first, of equals. */
export function best<Item>(items: Iterable<Item>, score: (item: Item) => number): Item | undefined {
  let found: Item | undefined;
  let most = -Infinity;
  for (const item of items) {
    const value = score(item);
    if (found === undefined || value > most) [found, most] = [item, value];
  }
  return found;
}
