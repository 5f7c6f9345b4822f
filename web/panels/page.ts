// The script of the page that `gpulap report --html` writes.
import {followAddress} from './address.js';
import {PanelsElement, type PanelData} from './index.js';
import {fieldsOf, stateFrom} from './state-fields.js';

async function unpack(base64: string): Promise<PanelData> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const json = new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'));
  return (await new Response(json).json()) as PanelData;
}

async function show(main: Element): Promise<void> {
  const data = await unpack(document.getElementById('data')?.textContent ?? '');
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
