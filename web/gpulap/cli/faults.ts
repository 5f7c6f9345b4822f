// What shows that a page is broken: it threw, or one of its own scripts did not load.
import type {BrowserContext, ConsoleMessage, Request} from 'playwright-core';

export const firstLine = (text: string): string => text.replace(/\n.*/s, '');

/** The browser asks for it unbidden. */
const isIcon = (url: string): boolean => url.endsWith('/favicon.ico');
/** A query may hold a secret. */
const withoutQuery = (url: string): string => url.replace(/[?#].*/s, '');

/** A line of the console. The browser's own, for a file that did not load, lacks the file's name. */
export function consoleLine(message: ConsoleMessage, nameOf: (url: string) => string): string {
  const [text, {url}] = [message.text(), message.location()];
  if (message.args().length > 0 || !text.startsWith('Failed to load resource')) return `${text}\n`;
  return isIcon(url) ? '' : `${nameOf(withoutQuery(url))}: ${text}\n`;
}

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
    if (request.isNavigationRequest() || isIcon(request.url())) return;
    const address = withoutQuery(request.url());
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
