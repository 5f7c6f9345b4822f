// The live panels, fed a few times a second.
import {PanelsElement, type PanelData} from '../../panels/index.js';
import type {Collector} from './reporting.js';
import type {Panels} from './results.js';

const REFRESH_MS = 500;

/** Styles are set one by one, which a content policy allows. */
function floatingFrame(panels: Element, save: () => Promise<void>): HTMLDetailsElement {
  const frame = document.createElement('details');
  const title = document.createElement('summary');
  const button = document.createElement('button');
  Object.assign(frame.style, {
    position: 'fixed',
    top: '8px',
    right: '8px',
    zIndex: '2147483647',
    maxHeight: 'calc(100vh - 16px)',
    overflow: 'auto',
    colorScheme: 'light dark',
    background: 'Canvas',
    color: 'CanvasText',
    font: '13px system-ui, sans-serif',
    borderRadius: '8px',
    boxShadow: '0 2px 12px #0006'
  });
  Object.assign(title.style, {padding: '8px 12px', cursor: 'pointer', fontWeight: '600'});
  Object.assign(button.style, {position: 'absolute', top: '5px', right: '8px', font: 'inherit'});
  Object.assign((panels as HTMLElement).style, {
    display: 'block',
    width: 'min(440px, 100vw - 32px)'
  });
  title.textContent = 'gpulap';
  button.textContent = 'Save recording';
  button.addEventListener('click', () => void save());
  frame.open = true;
  frame.append(title, button, panels);
  return frame;
}

export async function mountPanels(
  update: () => Collector | null,
  save: () => Promise<void>,
  parent: Element | undefined
): Promise<Panels> {
  const element = new PanelsElement();
  const mounted = parent ? element : floatingFrame(element, save);
  const refresh = async (): Promise<void> => {
    const collector = update();
    if (collector && !document.hidden && element.checkVisibility())
      element.data = JSON.parse(await collector.panelData().text()) as PanelData;
  };
  (parent ?? document.body ?? document.documentElement).append(mounted);
  const timer = setInterval(() => void refresh(), REFRESH_MS);
  await refresh();
  return {
    element,
    close(): void {
      clearInterval(timer);
      mounted.remove();
    }
  };
}
