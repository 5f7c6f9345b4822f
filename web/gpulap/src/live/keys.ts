// Keeps the keys that are pressed in the live display from the page. Some engines listen on the
// window in the capture phase, so a key is stopped there, and the display gets a copy of it.

/** The element around the display. */
export const HOST_TAG = 'gpulap-display';

/** The codes of the keys that went down in the display. */
const pressed = new Set<string>();

/** The event's path within the display, or nothing if it is not for the display. */
function pathWithin(event: Event): EventTarget[] {
  const path = event.composedPath();
  return path.slice(0, path.findIndex(node => (node as Element).localName === HOST_TAG) + 1);
}

/** The copy leaves no shadow root, so it is sent once in each root along the path. */
function deliverCopy(event: KeyboardEvent, path: EventTarget[]): void {
  const {key, code, repeat, isComposing, altKey, ctrlKey, metaKey, shiftKey} = event;
  const keys = {key, code, repeat, isComposing, altKey, ctrlKey, metaKey, shiftKey};
  const copy = new KeyboardEvent(event.type, {...keys, bubbles: true, cancelable: true});
  for (const [index, node] of path.slice(0, -1).entries())
    if (index === 0 || path[index - 1] instanceof ShadowRoot) node.dispatchEvent(copy);
  if (copy.defaultPrevented) event.preventDefault();
}

function takePress(event: KeyboardEvent): void {
  const path = pathWithin(event);
  if (path.length === 0) return void pressed.delete(event.code);
  event.stopImmediatePropagation();
  if (!event.repeat) pressed.add(event.code);
  deliverCopy(event, path);
}

/** The page gets the release of each key whose press it got, or its camera would fly on. */
function takeRelease(event: KeyboardEvent): void {
  if (pressed.delete(event.code)) event.stopImmediatePropagation();
}

/** Only the first call has an effect. */
export function guardKeys(): void {
  addEventListener('keydown', takePress, true);
  addEventListener('keypress', takePress, true);
  addEventListener('keyup', takeRelease, true);
}
