// Numbers and labels as text.
import type {Doubt, Mean, Percentiles} from './data.js';

export const DASH = '—';

/** As C's printf, which takes a value that is exactly halfway to the even digit. */
function fixed(value: number, decimals: number): string {
  const halfway = (value * 2 ** (decimals + 1)) % 2 === 1;
  const scale = 10 ** decimals;
  return (halfway ? (2 * Math.round((value * scale) / 2)) / scale : value).toFixed(decimals);
}

/** Three significant digits and a unit, as the command prints: see tests/command/units.txt. */
function inUnits(value: number, names: string[]): string {
  let unit = 0;
  for (; value >= 999.5 && unit + 1 < names.length; unit++) value /= 1000;
  const decimals = unit === 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return `${fixed(value, decimals)} ${names[unit]}`;
}

const units = {time: ['ns', 'µs', 'ms', 's'], bytes: ['B', 'kB', 'MB', 'GB']};

export const duration = (ns: number): string =>
  ns < 0 ? `−${duration(-ns)}` : inUnits(Math.round(ns), units.time);

/** A ruler's mark: as many digits as tell it from its neighbours, `step` away. */
export function tick(value: number, step: number, greatest: number, of: keyof typeof units = 'time'): string {
  const power = [1e3, 1e6, 1e9].filter(size => greatest >= size).length;
  const size = 1000 ** power;
  const decimals = Math.max(0, Math.ceil(-Math.log10(step / size) - 1e-9));
  const digits = (value / size).toFixed(Math.min(decimals, 9)).replace('-', '−');
  return value === 0 ? '0' : `${digits} ${units[of][power]}`;
}

export function range(low: number, high: number): string {
  const [from, to] = [duration(low), duration(high)];
  if (low === high) return to;
  if (from === to) return `~${to}`;
  if (low === 0) return `≤ ${to}`;
  const [number, unit] = from.split(' ');
  return `${to.endsWith(` ${unit}`) ? number : from}–${to}`;
}

/** One reading. If the clock's step is over 1% of it, that shows too. */
export function reading(ns: number | undefined, doubt: Doubt, step: number | null = null): string {
  if (ns === undefined) return DASH;
  if (doubt.low_ns !== undefined && doubt.high_ns !== undefined)
    return range(doubt.low_ns, doubt.high_ns);
  if (step && ns === 0) return `< ${duration(step)}`;
  return step && step * 100 > ns ? `${duration(ns)} ± ${duration(step)}` : duration(ns);
}

/** A reading that adds up others. Each may be a step out, so it has no simple bound. */
export const total = (ns: number | undefined, doubt: Doubt, step?: number | null): string =>
  reading(ns, doubt, step).replace(/(.*) ± .*/, '~$1');

export function percentile(stats: Percentiles | null | undefined, which: 'p50' | 'p95'): string {
  if (!stats) return DASH;
  const ns = stats[`${which}_ns`];
  return range(stats[`${which}_low_ns`] ?? ns, stats[`${which}_high_ns`] ?? ns);
}

export function mean({ns, low_ns, high_ns}: Mean): string {
  const interval = range(low_ns, high_ns);
  return ns === null ? `mean ${interval} (95%)` : `mean ${duration(ns)} (95%: ${interval})`;
}

export const bytes = (size: number): string => inUnits(size, units.bytes);

const numbers = new Intl.NumberFormat('en', {maximumSignificantDigits: 15});
export const count = (value: number): string => numbers.format(value);

export const counted = (value: number, noun: string): string =>
  `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

export function percent(share: number): string {
  if (share > 0 && share < 0.0005) return '<0.1%';
  return share >= 0.9995 && share < 1 ? '>99.9%' : `${(100 * share).toFixed(1)}%`;
}

/** A program's own text. What is invisible, or would reorder its neighbours, shows as an escape. */
export function label(text: string): string {
  const escape = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, escape) || '(no label)';
}
