// Each kind of work has a shape as well as a colour.
import {html, type TemplateResult} from 'lit';

export type Family = 'compute' | 'render' | 'copy' | 'group' | 'cpu';

const families = new Map<string, Family>([
  ['compute', 'compute'],
  ['dispatches', 'compute'],
  ['render', 'render'],
  ['draws', 'render'],
  ['copy', 'copy'],
  ['cpu', 'cpu']
]);

export const familyOf = (kind: string): Family => families.get(kind) ?? 'group';

export const shapes: Record<Family, string> = {
  compute: '●',
  render: '▲',
  copy: '◆',
  group: '□',
  cpu: '■'
};

export function kindMark(kind: string): TemplateResult {
  const family = familyOf(kind);
  return html`<span class="mark ${family}" data-shape=${shapes[family]} aria-hidden="true"></span>`;
}
