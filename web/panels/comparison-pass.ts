// One pass, or the frame, opened: old against new.
import {html, nothing, type TemplateResult} from 'lit';
import {renderSpread} from './comparison-charts.js';
import type {ComparisonData, Figures} from './comparison-data.js';
import type {Pair, Pass} from './comparison-rows.js';
import {renderShaderChanges} from './comparison-shaders.js';
import {amount, renderCounts, renderFigures, type Figure} from './comparison-tables.js';
import {badge, outputBadge, sentence, signedTime, time} from './comparison-words.js';
import {toneOf, withMinus} from './comparison-words.js';
import {DASH, bytes, label, percent} from './format.js';
import {kindMark} from './kinds.js';
import {card, note, tiles, type Tile} from './widgets.js';

const quantities: Record<string, string> = {
  dispatches: 'Dispatches',
  workgroups: 'Workgroups',
  invocations: 'Invocations',
  draws: 'Draws',
  vertices: 'Vertices',
  instances: 'Instances',
  triangles: 'Triangles',
  indirect_calls: 'Indirect calls',
  pixels: 'Pixels',
  buffer_bytes: 'Buffers bound',
  texture_bytes: 'Textures bound'
};

const traits: Record<string, string> = {
  workgroup_size: 'Workgroup size',
  grid: 'Grid',
  attachment_size: 'Attachment size'
};

const figure = (name: string, old: string, now: string): Figure => ({
  name,
  old,
  new: now,
  quiet: old === now
});

/** Nothing where both sides have the value that goes without saying. */
function bySide(
  {line}: Pass,
  name: string,
  member: keyof Figures,
  words: (value: number) => string,
  usual?: number
): Figure[] {
  const values = [line.old?.[member], line.new?.[member]];
  const [old = DASH, now = DASH] = values.map(value => (value == null ? DASH : words(value)));
  return values.every(value => value == null || value === usual) ? [] : [figure(name, old, now)];
}

const countsOf = (pass: Pass): Figure[] => [
  ...(pass.line.changes ?? []).flatMap(({what, old, new: now}) =>
    old && now ? figure(traits[what] ?? what, old, now) : []
  ),
  ...bySide(pass, 'Calls per frame', 'calls', amount),
  ...Object.entries(pass.work).map(([id, {old, new: now}]) => {
    const words = (value: number | null): string =>
      value !== null && id.endsWith('_bytes') ? bytes(Math.round(value)) : amount(value);
    return figure(`${quantities[id] ?? id} per call`, words(old), words(now));
  })
];

const runsOf = (pass: Pass): Figure[] =>
  [
    ...bySide(pass, 'Median time', 'typical_ns', time),
    ...bySide(pass, 'Warm-up time per run', 'start_ns', time, 0),
    ...bySide(pass, 'Frames that run this pass', 'absent', absent => percent(1 - absent), 0),
    ...bySide(pass, 'Frames without a time', 'untimed', percent, 0),
    ...bySide(pass, 'Frames in a run', 'frames', amount),
    ...bySide(pass, 'Runs', 'runs', amount)
  ].map(each => ({...each, quiet: true}));

function tilesOf({comparison, view}: Pair, pass: Pass): Tile[] {
  const {basis, percentage} = pass;
  const interval = /\d|wide/.test(pass.interval) ? `99% interval: ${withMinus(pass.interval)}` : '';
  if (!comparison.old) return [['Time', time(pass.new_ns), [basis, interval].filter(Boolean).join('; ')]];
  const change = signedTime(pass.change_ns) + (percentage ? ` (${withMinus(percentage)})` : '');
  return [
    ['Old', time(pass.old_ns), `${basis}, in ${label(view.old_label ?? comparison.old.label)}`],
    ['New', time(pass.new_ns), `${basis}, in ${label(comparison.new.label)}`],
    ['Change', change, interval]
  ];
}

const renderDistribution = ({comparison}: Pair, {spread}: Pass): TemplateResult =>
  card(
    'Distribution',
    spread
      ? [
          renderSpread(spread, comparison.old !== null),
          note(
            'The bars show the times of the frames after warm-up. Each tick is the mean of one run.'
          )
        ]
      : note('There are no times to show.')
  );

export function renderPass(data: ComparisonData, pair: Pair, pass: Pass): TemplateResult {
  const {outcome, reason, remark, line} = pass;
  const verdict = reason && (outcome === 'same' ? `it is the same ${reason}` : reason);
  const counts =
    pass === pair.frame ? renderCounts(pair) : renderFigures(pair, 'What it ran', countsOf(pass));
  return html`<header class="opened">
      <h2 tabindex="-1">${line.kind ? kindMark(line.kind) : nothing}${pass.title}</h2>
      <p class="badges">
        ${outcome ? badge(outcome) : nothing}${outputBadge(pair.comparison)}
        ${line.gate ? badge(`gate ${line.gate}`, toneOf(line.gate)) : nothing}
      </p>
      ${pass.group === null ? nothing : html`<p class="aside">in ${label(pass.group)}</p>`}
      ${verdict || remark ? html`<p>${[verdict, remark].filter(Boolean).map(sentence).join(' ')}</p>` : nothing}
    </header>
    ${tiles(tilesOf(pair, pass))}
    <div class="columns">
      <div class="stack">${renderDistribution(pair, pass)}${renderShaderChanges(data, pass)}</div>
      <div class="stack">${counts}${renderFigures(pair, 'Frames', runsOf(pass))}</div>
    </div>`;
}
