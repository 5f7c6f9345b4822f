// Lists of slow frames, each with a link to its trace and, where one is known, its cause.
import {html, nothing, type TemplateResult} from 'lit';
import type {Hitch} from './data.js';
import {best} from './element.js';
import {duration, label, total} from './format.js';
import {frameLink, passLink} from './links.js';
import {describeThinning} from './method.js';
import {nameCutter} from './names.js';
import type {PartView, Pass} from './panel.js';
import {figuresOf, innermost} from './pass-rows.js';
import {card, note} from './widgets.js';

const LISTED = 5;

/** Words, and the pass that they end in. */
type Cause = [words: string, pass?: Pass];

export interface SlowFrame {
  frame: number;
  time: string;
  cause: Cause | undefined;
}

export function renderFrames(view: PartView, frames: SlowFrame[]): TemplateResult {
  const cut = nameCutter(frames.flatMap(({cause}) => cause?.[1]?.name ?? []));
  const describe = ([words, pass]: Cause): TemplateResult =>
    pass
      ? html`<span>${words}</span> ${passLink(pass, cut(pass.name))}`
      : html`<span class="label" title=${words}>${words}</span>`;
  return html`<ol class="frames">
    ${frames.map(
      ({frame, time, cause}) =>
        html`<li>
          ${frameLink({part: view.index, frame})}
          <span class="aside cause">${cause ? describe(cause) : nothing}</span>
          <span>${time}</span>
        </li>`
    )}
  </ol>`;
}

/** How much longer than usual the pass took, if this is one of its own slowest frames. */
function excessOf(pass: Pass, frame: number): number {
  const point = pass.course?.slowest.find(each => each.frame === frame);
  const {stats, mean} = figuresOf(pass);
  const usual = mean?.high_ns ?? stats?.p50_high_ns ?? stats?.p50_ns;
  return point && usual ? (point.low_ns ?? point.ns ?? 0) - usual : 0;
}

/** The pass that accounts for much of a frame's excess, if one does. */
function blame(passes: Pass[], frame: number, excess: number): Cause | undefined {
  const pass = best(passes, each => excessOf(each, frame));
  const grown = pass ? excessOf(pass, frame) : 0;
  return pass && grown > 0 && grown >= excess / 4 ? [`${duration(grown)} more in`, pass] : undefined;
}

function explain(view: PartView, passes: Pass[], hitch: Hitch): Cause | undefined {
  const namesakes = view.scopes.filter(({kind, name}) => kind === 'cpu' && name === hitch.scope);
  const scope = best(namesakes, each => excessOf(each, hitch.frame));
  const causes: [string, number | null][] = [
    [`building ${hitch.pipelines.map(label).join(', ') || 'shaders'}`, hitch.pipeline_ns],
    ['probably compiling', hitch.after_builds_ns],
    ['uploads', hitch.upload_ns],
    ['extra GPU work', hitch.extra_gpu_ns],
    [scope ? 'in' : `in ${label(hitch.scope ?? '')}`, hitch.scope_ns],
    ['unexplained', hitch.unexplained_ns]
  ];
  const [cause, ns] = best(causes, ([, part]) => part ?? 0) ?? [];
  if (!ns) return undefined;
  const onGpu = ns === hitch.extra_gpu_ns ? blame(passes, hitch.frame, ns) : undefined;
  return onGpu ?? [`${duration(ns)} ${cause}`, ns === hitch.scope_ns ? scope : undefined];
}

export function renderSlowest(view: PartView): TemplateResult | typeof nothing {
  const passes = innermost(view);
  const usual = (view.frames.stamped ?? view.frames.gpu)?.p50_ns ?? 0;
  const onGpu = view.timeline.frames
    .filter(frame => frame.gpu_ns && !frame.tail && !frame.after_pause)
    .sort((a, b) => (b.gpu_ns ?? 0) - (a.gpu_ns ?? 0))
    .slice(0, LISTED)
    .map(frame => ({
      frame: frame.number,
      time: total(frame.gpu_ns, frame, view.device?.resolution_ns),
      cause: blame(passes, frame.number, (frame.gpu_ns ?? 0) - usual)
    }));
  const hitches = view.hitches.slice(0, LISTED).map(hitch => ({
    frame: hitch.frame,
    time: duration(hitch.interval_ns),
    cause: explain(view, passes, hitch)
  }));
  const list = (title: string, frames: SlowFrame[]): unknown =>
    frames.length ? [html`<h3 class="aside">${title}</h3>`, renderFrames(view, frames)] : nothing;
  const thinning = describeThinning(view);
  if (!onGpu.length && !hitches.length) return nothing;
  return card('Slowest frames', [
    list(view.frames.stamped ? 'On the GPU, with timestamp overhead' : 'On the GPU', onGpu),
    list('Hitches, frame to frame', hitches),
    thinning ? note(thinning) : nothing
  ]);
}
