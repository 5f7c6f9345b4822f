// Durations as the native command reads them. tests/command/units.txt holds the two alike.
const SECONDS = new Map(
  Object.entries({'': 1, s: 1, ms: 1e-3, us: 1e-6, µs: 1e-6, ns: 1e-9, m: 60, min: 60, h: 3600})
);

/** In nanoseconds, from text such as 5s, 200ms or 2m. A bare number is seconds. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = ''] =
    /^[ \t-\r]*(\+?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)(.*)$/.exec(text) ?? [];
  const seconds = Number(amount) * (SECONDS.get(unit) ?? NaN);
  return seconds >= 1e-9 && seconds <= 1e9 ? Math.round(seconds * 1e9) : undefined;
}
