// What changed in a pass's shaders: the difference in their lines, or why the page lacks it.
import {html, nothing, type TemplateResult} from 'lit';
import type {ComparisonData, Stage, StageChange} from './comparison-data.js';
import './comparison-diff.js';
import type {Pass} from './comparison-rows.js';
import {label} from './format.js';
import {card, note} from './widgets.js';

/** A difference is worked out only once it is open, and this many are at first. */
const OPEN_AT_FIRST = 2;

const stageName = ({name, type}: Stage): string =>
  `${name ? label(name) : 'Shader'}${type ? ` (${label(type)})` : ''}`;

/** Whatever is not in the shader's text. */
function remarksOn({old, new: now}: StageChange): string[] {
  if (!old) return now ? [`Only the new side runs ${stageName(now)}.`] : [];
  if (!now) return [`Only the old side runs ${stageName(old)}.`];
  const shown = (text: string): string => (text ? label(text) : 'none');
  return (['entry_point', 'overrides'] as const)
    .filter(member => old[member] !== now[member])
    .map(
      member =>
        `The ${member.replace('_', ' ')} of ${stageName(now)} went from ${shown(old[member])} to ${shown(now[member])}.`
    );
}

export function renderShaderChanges(data: ComparisonData, pass: Pass): unknown {
  const changes = pass.stage_changes;
  if (!changes) return nothing;
  const sourceOf = (stage: Stage): unknown => data.shaders.find(({id}) => id === stage.shader);
  // One module often serves two stages.
  const diffs = new Map<string, [Stage, Stage]>();
  for (const {old, new: now, why_no_diff} of changes)
    if (old && now && old.shader !== now.shader && !why_no_diff) {
      const key = old.shader + now.shader;
      diffs.set(key, [old, diffs.has(key) ? {...now, type: ''} : now]);
    }
  const diff = ([old, now]: [Stage, Stage], index: number): TemplateResult =>
    html`<gpulap-diff
      .heading=${(old.name === now.name || !old.name ? '' : `${label(old.name)} → `) + stageName(now)}
      .old=${sourceOf(old)}
      .new=${sourceOf(now)}
      .startsOpen=${index < OPEN_AT_FIRST}
    ></gpulap-diff>`;
  const remarks = new Set([
    pass.shader_remark,
    ...changes.map(change => change.why_no_diff),
    ...changes.flatMap(remarksOn)
  ]);
  return card('Shaders', [
    [...diffs.values()].map(diff),
    [...remarks].map(text => (text ? note(text) : nothing))
  ]);
}
