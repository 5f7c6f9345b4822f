// Keeps what the reader does in the live display from the page's camera.
import {guardKeys} from './keys.js';

const ALWAYS_STOPPED = `pointerdown mousedown click dblclick auxclick contextmenu wheel
  touchstart touchmove touchend touchcancel keydown keypress beforeinput input gpulap-view`;
/** These belong to the page if its drag merely crosses the display. */
const PARTS_OF_A_DRAG = 'pointermove mousemove pointerup mouseup pointercancel';

export function shield(host: HTMLElement, signal: AbortSignal): void {
  const listen = (types: string, listener: (event: Event) => void): void => {
    for (const type of types.split(/\s+/))
      host.addEventListener(type, listener, {passive: true, signal});
  };
  let pressedInside = false;
  guardKeys();
  listen(ALWAYS_STOPPED, event => event.stopPropagation());
  listen(PARTS_OF_A_DRAG, event => {
    const hovers = event.type.endsWith('move') && !(event as MouseEvent).buttons;
    if (hovers || pressedInside) event.stopPropagation();
  });
  const notePress = (event: Event): void => {
    pressedInside = event.composedPath().includes(host);
    if (pressedInside) return;
    // A canvas that prevents its presses' default action would never get the keyboard back.
    let focused = host.shadowRoot?.activeElement;
    while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
    (focused as HTMLElement | null)?.blur();
  };
  addEventListener('pointerdown', notePress, {capture: true, signal});
}
