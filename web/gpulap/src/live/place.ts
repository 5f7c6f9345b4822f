// Where the floating display is. A place is the share of the free room that lies to its left and
// above it, so that it is on screen at any size of the window or of itself.
import {clamp} from '../../../panels/element.js';

type Place = [x: number, y: number];

const STORAGE_KEY = 'gpulap.place';
/** stats-gl sits at the top left, and lil-gui at the top right. */
const BOTTOM_LEFT: Place = [0, 1];
/** Pixels kept free at each edge of the window. */
const MARGIN = 8;
const KEY_STEP = 20;
const DIRECTIONS = new Map<string, Place>([
  ['ArrowLeft', [-1, 0]],
  ['ArrowRight', [1, 0]],
  ['ArrowUp', [0, -1]],
  ['ArrowDown', [0, 1]]
]);

function recall(): Place {
  try {
    const [x, y] = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '') as unknown[];
    if (typeof x === 'number' && typeof y === 'number') return [clamp(x, 0, 1), clamp(y, 0, 1)];
  } catch {
    // Nothing was stored, or storage is refused.
  }
  return BOTTOM_LEFT;
}

let place = recall();

function remember(): void {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(place));
  } catch {
    // The place then lasts as long as the page.
  }
}

/** Whole pixels keep the text sharp. */
export function putInPlace({style}: HTMLElement): void {
  const offset = (share: number): string =>
    `round(${MARGIN}px + ${share} * (100% - ${2 * MARGIN}px), 1px)`;
  [style.left, style.top] = place.map(offset) as [string, string];
  style.translate = place.map(share => `round(${-share} * 100%, 1px)`).join(' ');
}

/** Gives a function that moves the element by so many pixels from where it is now. */
function moverOf(element: HTMLElement): (right: number, down: number) => void {
  const [x, y] = place;
  const {clientWidth, clientHeight} =
    document.compatMode === 'BackCompat' ? document.body : document.documentElement;
  const {width, height} = element.getBoundingClientRect();
  const shift = (share: number, by: number, room: number): number =>
    room > 2 * MARGIN ? clamp(share + by / (room - 2 * MARGIN), 0, 1) : share;
  return (right, down) => {
    place = [shift(x, right, clientWidth - width), shift(y, down, clientHeight - height)];
    putInPlace(element);
  };
}

/** Follows the pointer from this press until its release. */
export function drag(element: HTMLElement, press: PointerEvent): void {
  const handle = press.currentTarget as HTMLElement;
  const move = moverOf(element);
  const follow = ({clientX, clientY}: PointerEvent): void =>
    move(clientX - press.clientX, clientY - press.clientY);
  const drop = (): void => {
    handle.removeEventListener('pointermove', follow);
    remember();
  };
  handle.setPointerCapture(press.pointerId);
  handle.addEventListener('pointermove', follow);
  handle.addEventListener('lostpointercapture', drop, {once: true});
}

/** An arrow moves it a step, or with Shift as far as the edge. */
export function nudge(element: HTMLElement, event: KeyboardEvent): void {
  const direction = DIRECTIONS.get(event.key);
  if (!direction || event.altKey) return;
  const step = event.shiftKey ? Number.MAX_SAFE_INTEGER : KEY_STEP;
  event.preventDefault();
  moverOf(element)(step * direction[0], step * direction[1]);
  remember();
}
