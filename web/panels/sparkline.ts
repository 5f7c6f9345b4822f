// A course at the size of a word: enough to tell a step from a flicker, a spike or a gap.
import {html, nothing, type TemplateResult} from 'lit';
import type {Point} from './data.js';
import type {Range} from './state.js';

const WIDTH = 96;
const HEIGHT = 20;
/** So that a level line is not taken for a border. */
const HEADROOM = 1.15;

/** The least and the most of the points in one column of pixels. */
type Column = {x: number; low: number; high: number; rises: boolean} | 'gap';

function columnsOf(points: Point[], [first, last]: Range, ceiling: number): Column[] {
  const columns: Column[] = [];
  const y = (value: number): number => Math.min(value / (HEADROOM * ceiling), 1) * HEIGHT;
  for (const {frame, ns, low_ns = ns, high_ns = ns} of points) {
    const x = Math.round((WIDTH * (frame - first)) / (last - first || 1));
    const column = columns.at(-1);
    if (low_ns === undefined || high_ns === undefined) columns.push('gap');
    else if (typeof column !== 'object' || column.x !== x)
      columns.push({x, low: y(low_ns), high: y(high_ns), rises: true});
    else {
      column.rises = y(high_ns) >= column.high;
      column.low = Math.min(column.low, y(low_ns));
      column.high = Math.max(column.high, y(high_ns));
    }
  }
  return columns;
}

/** Its axis runs from zero to `ceiling`, over these `frames`. Where a point has no value, it breaks. */
export function sparkline(
  points: Point[],
  frames: Range,
  ceiling: number,
  family = ''
): TemplateResult | typeof nothing {
  let [path, move] = ['', 'M'];
  for (const column of columnsOf(points, frames, ceiling)) {
    if (column !== 'gap') {
      const [from, to] = column.rises ? [column.low, column.high] : [column.high, column.low];
      path += `${move}${column.x} ${(HEIGHT - from).toFixed(1)}V${(HEIGHT - to).toFixed(1)}`;
    }
    move = column === 'gap' ? 'M' : 'L';
  }
  if (!path || frames[0] === frames[1]) return nothing;
  const estimated = 2 * points.filter(point => point.high_ns !== undefined).length > points.length;
  return html`<svg
    class="sparkline ${family} ${estimated ? 'estimated' : ''}"
    viewBox="-1 -1 ${WIDTH + 2} ${HEIGHT + 2}"
    aria-hidden="true"
  >
    <path d=${path} />
  </svg>`;
}
