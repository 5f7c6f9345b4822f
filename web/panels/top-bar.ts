// The two ends of a page's top bar. Their styles, and those of `.top`, are in panels.css.
import {html, type TemplateResult} from 'lit';

export const heading = html`<h1>
  <svg viewBox="0 0 16 16" aria-hidden="true">
    <rect class="compute" x="1" y="2" width="8" height="3.2" rx="1" />
    <rect class="render" x="4" y="6.4" width="11" height="3.2" rx="1" />
    <rect class="copy" x="8" y="10.8" width="5" height="3.2" rx="1" /></svg
  >gpulap
</h1>`;

/** A button that gives `host` the other theme. With none set, the host has the system's. */
export function themeSwitch(host: {theme: 'light' | 'dark' | undefined}): TemplateResult {
  const toggle = (): void => {
    const dark = host.theme
      ? host.theme === 'dark'
      : matchMedia('(prefers-color-scheme: dark)').matches;
    host.theme = dark ? 'light' : 'dark';
  };
  const name = 'Switch between light and dark';
  return html`<button class="control theme" aria-label=${name} title=${name} @click=${toggle}>
    ◐
  </button>`;
}
