// Paints a track. Bars that share a pixel are painted once, so the cost follows the width.
import type {Bar, Entry, Lanes, Mark} from './bars.js';
import {faded, type Palette} from './element.js';
import {duration, tick} from './format.js';

export const RULER = 22;
export const STRIP = 18;
export const ROW = 24;
export const rowTop = (row: number): number => RULER + STRIP + 4 + row * ROW;

export interface Scene {
  lanes: Lanes;
  palette: Palette;
  width: number;
  height: number;
  /** What is in view, on the ruler. */
  from: number;
  length: number;
  /** Where the lanes' zero is on the ruler, and how far off that may be. */
  shift: number;
  uncertainty: number;
  emphasised: (Bar | undefined)[];
  time(entry: Entry): string;
}

type Pen = CanvasRenderingContext2D;

export const pixelOf = (
  scene: Pick<Scene, 'from' | 'length' | 'shift' | 'width'>,
  ns: number
): number => ((ns + scene.shift - scene.from) / scene.length) * scene.width;

/** Kept near the canvas, since a huge rectangle is slow and imprecise. */
const edgeOf = (scene: Scene, ns: number): number =>
  Math.max(-8, Math.min(scene.width + 8, pixelOf(scene, ns)));

function hatch(pen: Pen, colour: string): CanvasPattern | string {
  const tile = new OffscreenCanvas(6, 6);
  const tilePen = tile.getContext('2d');
  if (!tilePen) return colour;
  tilePen.strokeStyle = colour;
  tilePen.stroke(new Path2D('M-1 7L7 -1M-1 1L1 -1M5 7L7 5'));
  return pen.createPattern(tile, 'repeat') ?? colour;
}

/** Stripes, by colour. */
const hatches = new Map<string, CanvasPattern | string>();

function hatched(pen: Pen, colour: string): CanvasPattern | string {
  const pattern = hatches.get(colour) ?? hatch(pen, colour);
  hatches.set(colour, pattern);
  return pattern;
}

function paintRuler(pen: Pen, scene: Scene): void {
  const {palette, from, length, width} = scene;
  const rough = (length / width) * 90;
  const power = 10 ** Math.max(0, Math.floor(Math.log10(rough)));
  const step = power * ([1, 2, 5].find(factor => factor * power >= rough) ?? 10);
  for (let index = 0; index < length / step; index++) {
    const mark = Math.ceil(from / step) + index;
    const x = Math.round(((mark * step - from) / length) * width);
    const text = tick(mark * step, step, Math.max(Math.abs(from), Math.abs(from + length)));
    pen.fillStyle = faded(palette.line, 0.8);
    pen.fillRect(x, 4, 1, scene.height - 4);
    pen.fillStyle = palette.muted;
    if (x + 5 + pen.measureText(text).width < width) pen.fillText(text, x + 5, RULER / 2);
  }
}

function paintMarks(pen: Pen, scene: Scene): void {
  const {palette} = scene;
  const colours: Record<Mark['kind'], string> = {
    gap: faded(palette.group, 0.3),
    overlap: faded(palette.warn, 0.45),
    frame: faded(palette.group, 0.16)
  };
  let reached = -Infinity;
  for (const {kind, from, to} of scene.lanes.marks) {
    const [left, right] = [edgeOf(scene, from), edgeOf(scene, to)];
    if (right < Math.max(0, reached) || left > scene.width) continue;
    const width = Math.max(right - left, 1);
    reached = left + width;
    // Stripes are slow to paint, and need room to show.
    const striped = kind === 'gap' && width >= 3;
    pen.fillStyle = striped ? hatched(pen, palette.group) : colours[kind];
    pen.fillRect(Math.round(left), RULER + 1, Math.round(width), STRIP - 2);
    const text = width > 60 && `${kind} ${duration(to - from)}`;
    const needed = text ? pen.measureText(text).width + 8 : Infinity;
    if (!text || needed > width) continue;
    if (kind === 'gap') pen.clearRect(left + (width - needed) / 2, RULER + 1, needed, STRIP - 2);
    pen.fillStyle = palette.text;
    pen.fillText(text, left + (width - needed) / 2 + 4, RULER + STRIP / 2 + 0.5);
  }
}

/** The whole track may lie this far to either side. */
function paintUncertainty(pen: Pen, scene: Scene): void {
  const {lanes, uncertainty, palette} = scene;
  const [left, right] = [
    edgeOf(scene, lanes.from - uncertainty),
    edgeOf(scene, lanes.to + uncertainty)
  ];
  pen.fillStyle = faded(palette.warn, 0.1);
  pen.fillRect(left, RULER, right - left, scene.height - RULER);
  const [from, to] = [left, edgeOf(scene, lanes.from + uncertainty)];
  const y = rowTop(lanes.rows.length) + 8.5;
  const text = `± ${duration(uncertainty)}`;
  const after = to + 6 + pen.measureText(text).width < scene.width;
  pen.fillStyle = pen.strokeStyle = palette.warn;
  pen.lineWidth = 1;
  pen.stroke(new Path2D(`M${from} ${y - 4}v8m0 -4H${to}m0 -4v8`));
  pen.fillText(text, after ? to + 6 : Math.max(4, from - 6 - pen.measureText(text).width), y);
}

function paintLabel(pen: Pen, scene: Scene, bar: Bar, left: number, right: number): void {
  const x = Math.max(left, 0) + 6;
  const room = Math.min(right, scene.width) - x - 4;
  const y = rowTop(bar.row) + ROW / 2 - 0.5;
  const text = pen.measureText(bar.text).width <= room ? bar.text : bar.shortText;
  const whole = pen.measureText(text).width;
  const time = scene.time(bar.entry);
  const fitting = Math.floor((text.length * (room - 10)) / whole);
  if (whole > room && fitting < 4) return;
  pen.fillStyle = scene.palette.text;
  pen.fillText(whole <= room ? text : `${text.slice(0, fitting)}…`, x, y, room);
  if (whole + 8 + pen.measureText(time).width > room) return;
  pen.fillStyle = faded(scene.palette.text, 0.72);
  pen.fillText(time, x + whole + 8, y);
}

function paintBar(pen: Pen, scene: Scene, bar: Bar, left: number, right: number): void {
  const colour = scene.palette[bar.family];
  const [top, width, sure] = [rowTop(bar.row), right - left - 1, edgeOf(scene, bar.sure)];
  pen.fillStyle = scene.palette.card;
  pen.fillRect(left, top, width, ROW - 2);
  pen.fillStyle = faded(colour, 0.3);
  pen.fillRect(left, top, Math.min(sure - left, width), ROW - 2);
  if (bar.sure < bar.to) {
    pen.fillStyle = hatched(pen, faded(colour, 0.55));
    pen.fillRect(sure, top, right - sure, ROW - 2);
  }
  pen.fillStyle = colour;
  pen.fillRect(left, top + ROW - 4, width, 2);
  if (width > 30) paintLabel(pen, scene, bar, left, right);
}

function paintRow(pen: Pen, scene: Scene, bars: Bar[]): void {
  const first = scene.from - scene.shift;
  // Narrow neighbours of one colour are gathered into a run of whole pixels.
  let [runBar, runLeft, reached] = [undefined as Bar | undefined, 0, -Infinity];
  const endRun = (): void => {
    if (!runBar) return;
    pen.fillStyle = faded(scene.palette[runBar.family], 0.7);
    pen.fillRect(runLeft, rowTop(runBar.row), reached - runLeft, ROW - 2);
    runBar = undefined;
  };
  for (const bar of bars) {
    if (bar.from > first + scene.length) break;
    if (bar.to < first) continue;
    const [left, right] = [edgeOf(scene, bar.from), edgeOf(scene, bar.to)];
    if (right <= reached) continue;
    if (right - left >= 4) {
      endRun();
      paintBar(pen, scene, bar, left, right);
      reached = right - 1;
      continue;
    }
    if (Math.floor(left) > reached || runBar?.family !== bar.family) {
      endRun();
      [runBar, runLeft] = [bar, Math.floor(left)];
    }
    reached = Math.floor(right) + 1;
  }
  endRun();
}

export function paint(pen: Pen, scene: Scene): void {
  const {palette, lanes} = scene;
  pen.clearRect(0, 0, scene.width, scene.height);
  pen.font = `11px ${palette.font}`;
  pen.textBaseline = 'middle';
  paintRuler(pen, scene);
  if (scene.uncertainty) paintUncertainty(pen, scene);
  paintMarks(pen, scene);
  for (const bars of lanes.rows) paintRow(pen, scene, bars);
  for (const [row, name] of lanes.headings) {
    pen.fillStyle = palette.muted;
    pen.fillRect(0, rowTop(row) - 1.5, scene.width, 0.5);
    pen.fillText(name, scene.width - pen.measureText(name).width - 4, rowTop(row) + ROW / 2);
  }
  pen.strokeStyle = palette.text;
  scene.emphasised.forEach((bar, rank) => {
    if (!bar) return;
    const [left, right] = [edgeOf(scene, bar.from), edgeOf(scene, bar.to)];
    pen.lineWidth = rank ? 1 : 2;
    pen.strokeRect(left, rowTop(bar.row), Math.max(right - left - 1, 2), ROW - 2);
  });
}
