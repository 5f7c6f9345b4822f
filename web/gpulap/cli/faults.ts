// What shows that a page is broken: it threw, or one of its own scripts did not load.
import type {BrowserContext, Request} from 'playwright-core';

export const firstLine = (text: string): string => text.replace(/\n.*/s, '');

function isOwnScript(request: Request): boolean {
  // A service worker's request has no frame.
  if (request.resourceType() !== 'script' || request.serviceWorker()) return false;
  const page = request.frame().url();
  return URL.canParse(page) && new URL(page).origin === new URL(request.url()).origin;
}

/** `broke` gets the rest of a sentence about the page. So does `lacked`, for what others may survive. */
export function watchForFaults(
  context: BrowserContext,
  broke: (how: string) => void,
  lacked: (how: string) => void
): void {
  const missed = (request: Request, cause: string): void => {
    if (request.isNavigationRequest() || request.url().endsWith('/favicon.ico')) return;
    const address = request.url().replace(/[?#].*/s, '');
    (isOwnScript(request) ? broke : lacked)(`could not load ${address}: ${cause}`);
  };
  context.on('weberror', fault => {
    const {name, message, stack = ''} = fault.error();
    const [, place] = /^ +at (?:.* \()?(.+?:\d+):\d+\)?$/m.exec(stack) ?? [];
    const where = place ? `, at ${place.replace(/[?#].*:/s, ':')}` : '';
    broke(`threw ${name ? `${name}: ` : ''}${firstLine(message)}${where}`);
  });
  context.on('response', response => {
    if (response.status() >= 400) missed(response.request(), `status ${response.status()}`);
  });
  context.on('requestfailed', request => {
    const cause = request.failure()?.errorText ?? 'it failed';
    // The page gave that one up itself.
    if (cause !== 'net::ERR_ABORTED') missed(request, cause);
  });
}
