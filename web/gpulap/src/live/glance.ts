// The figures of the small display: frame time, its chart, and the costliest passes.
import {html, nothing, svg, type TemplateResult} from 'lit';
import {DASH, count, percent, range} from '../../../panels/format.js';
import {familyOf} from '../../../panels/kinds.js';
import {nameCutter} from '../../../panels/names.js';
import type {Bounds, Glance, GlancePass} from './feed.js';

/** The chart's height, in its own units. */
const HEIGHT = 40;

const isEstimate = ({low_ns, high_ns, mean}: Bounds): boolean => mean || low_ns !== high_ns;

const timeText = ({low_ns, high_ns}: Bounds): string => range(low_ns, high_ns);

function describe(time: Bounds): string {
  if (time.mean) return 'The clock is coarse, so this is the 95% interval of the mean';
  return isEstimate(time) ? 'This is an estimate: the median lies in this range' : 'The median';
}

export function renderFrameTime({time, why_no_time, window}: Glance): TemplateResult {
  const title = time
    ? `GPU time of a frame. ${describe(time)}, over the latest ${window} frames.`
    : `Frames have no GPU time: ${why_no_time}.`;
  return html`<p class="headline" title=${title}>
    <span>GPU</span> <b>${time ? timeText(time) : DASH}</b>
    <span>${time ? (time.mean ? 'mean' : 'p50') : nothing}</span>
  </p>`;
}

export function rateText({frames_per_second: rate}: Glance): string {
  return rate ? `${count(rate < 10 ? Number(rate.toPrecision(2)) : Math.round(rate))} fps` : '';
}

/** What must be known before the figures are read. */
export function warningsOf({errors, software, disturbed}: Glance): string {
  return [
    errors && 'WebGPU rejected some of the page’s calls.',
    software && 'This is a software device, so its times say nothing about a real GPU.',
    disturbed && 'Each dispatch is timed, which disturbs the work.'
  ]
    .filter(Boolean)
    .join(' ');
}

function renderChart({frames_ns: times, window, stamps_taken_out}: Glance): TemplateResult {
  const sorted = times.filter(ns => ns !== null).sort((a, b) => a - b);
  const [usual = 0, tallest = 0] = [sorted[sorted.length >> 1], sorted.at(-1)];
  // Usual frames leave room for a spike, and one stall does not flatten them.
  const ceiling = (usual ? Math.min(Math.max(1.6 * usual, tallest), 4 * usual) : tallest) || 1;
  const first = window - times.length;
  const heightOf = (ns: number | null): string =>
    (HEIGHT * (1 - Math.min((ns ?? 0) / ceiling, 1))).toFixed(1);
  const path = (piece: (ns: number | null, x: number) => string | false): string =>
    times.map((ns, index) => piece(ns, first + index) || '').join('');
  const area = `M${first} ${HEIGHT}${path(ns => `V${heightOf(ns)}h1`)}V${HEIGHT}`;
  const line = path((ns, x) => {
    const follows = typeof times[x - first - 1] === 'number';
    return ns !== null && `${follows ? 'V' : `M${x} `}${heightOf(ns)}h1`;
  });
  const marks = path((ns, x) =>
    ns === null ? `M${x} ${HEIGHT}v-2h1v2` : ns > ceiling && `M${x - 2} 4l2.5-4 2.5 4`
  );
  const title = [
    `GPU time of the latest ${count(times.length)} frames.`,
    marks && 'Amber marks a frame that is off the scale or has no time.',
    stamps_taken_out && 'The dips are reference frames, which have fewer timestamps.'
  ];
  return html`<svg class="chart" role="img" viewBox="0 0 ${window} ${HEIGHT}" preserveAspectRatio="none">
    ${svg`<title>${title.filter(Boolean).join(' ')}</title>`}
    <path class="area" d=${area} />
    <path class="line" d=${line} />
    <path class="marks" d=${marks} />
  </svg>`;
}

const nameOf = ({name, shader_name}: GlancePass): string =>
  shader_name ? `${name} [${shader_name}]` : name;

function renderPasses(passes: GlancePass[], open: (pass: GlancePass) => void): TemplateResult {
  const cut = nameCutter(passes.map(nameOf));
  const row = (pass: GlancePass): TemplateResult => {
    const {time, share} = pass;
    const shareText = share && `${!time || isEstimate(time) ? 'About ' : ''}${percent(share)}`;
    const title = [
      time ? `GPU time of this pass in a frame. ${describe(time)}.` : 'Some calls of this pass have no time.',
      shareText ? `${shareText} of frame time.` : ''
    ].join(' ');
    return html`<li>
      <button
        class=${familyOf(pass.kind)}
        .style=${`--share: ${100 * Math.min(share ?? 0, 1)}%`}
        @click=${() => open(pass)}
      >
        ${cut(nameOf(pass))}
        <span class="time" title=${title}>${time ? timeText(time) : DASH}</span>
      </button>
    </li>`;
  };
  return html`<ol aria-label="Costliest passes">
    ${passes.map(row)}
  </ol>`;
}

/** Without a frame time, the reason takes the place of the chart. */
export function renderGlance(glance: Glance, open: (pass: GlancePass) => void): TemplateResult {
  const {time, passes, why_no_time, why_no_passes} = glance;
  const why = (text: string): TemplateResult => html`<p class="why">${text}</p>`;
  return html`${time ? renderChart(glance) : why(`Frames have no GPU time: ${why_no_time}.`)}${
    passes.length
      ? renderPasses(passes, open)
      : time
        ? why(`Passes have no times: ${why_no_passes}.`)
        : nothing
  }`;
}
