// The script of the page that `--html` writes. A report and a comparison share it, so that the
// command holds the panels only once.
import {followAddress} from './address.js';
import type {ComparisonData} from './comparison-data.js';
import {ComparisonElement} from './comparison.js';
import {PanelsElement, type PanelData} from './index.js';
import {fieldsOf, stateFrom} from './state-fields.js';

async function unpack(base64: string): Promise<PanelData | ComparisonData> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const json = new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'));
  return (await new Response(json).json()) as PanelData | ComparisonData;
}

async function show(main: Element): Promise<void> {
  const data = await unpack(document.getElementById('data')?.textContent ?? '');
  if ('views' in data) return main.replaceChildren(new ComparisonElement(data));
  const [{program, device} = {program: null, device: null}] = data.parts;
  document.title = [program, device?.name, 'gpulap report'].filter(Boolean).join(' · ');
  const panels = new PanelsElement();
  panels.setAttribute('page', '');
  panels.data = data;
  const remember = followAddress({
    show: fields => (panels.state = stateFrom(fields)),
    places: ['part', 'tab', 'pass', 'graph', 'list'],
    steps: ['frame']
  });
  panels.addEventListener('gpulap-view', () => remember(fieldsOf(panels.state)));
  main.replaceChildren(panels);
}

const main = document.querySelector('main');
if (main)
  show(main).catch((error: unknown) => {
    const notice = document.createElement('p');
    notice.textContent = `This report is damaged, or the browser is too old to show it (${String(error)}).`;
    main.replaceChildren(notice);
  });
