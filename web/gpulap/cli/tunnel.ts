// A DevTools connection of our own to the browser, carried inside one of Playwright's. Chromium keeps
// a new target waiting only for "flat" sessions, and Playwright gives no way to address those.
import {EventEmitter} from 'node:events';
import type {Browser, Page} from 'playwright-core';

interface Message {
  sessionId?: string;
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
}

type Post = (message: Message) => Promise<unknown>;

/** Emits its target's events. Once that has gone, each answer is undefined. */
export class TargetSession extends EventEmitter {
  readonly #answers = new Map<number, (result: unknown) => void>();
  #sent = 0;

  constructor(private readonly post: Post) {
    super();
  }

  send(method: string, params: object = {}): Promise<unknown> {
    const id = ++this.#sent;
    return new Promise(resolve => {
      this.#answers.set(id, resolve);
      this.post({id, method, params}).catch(() => resolve(undefined));
    });
  }

  receive({id = 0, method, params, result}: Message): void {
    if (method) this.emit(method, params);
    this.#answers.get(id)?.(result);
    this.#answers.delete(id);
  }

  close(): void {
    for (const answer of this.#answers.values()) answer(undefined);
    this.emit('close');
  }
}

/**
 * The browser's own session, or the page's. Each session emits `child`, with a session, its type and
 * its id.
 */
export async function openTunnel(browser: Browser, page?: Page): Promise<TargetSession> {
  const outer = await browser.newBrowserCDPSession();
  const asked = (await page?.context().newCDPSession(page)) ?? outer;
  const {targetId} = (await asked.send('Target.getTargetInfo')).targetInfo;
  const tunnel = await outer.send('Target.attachToTarget', {targetId, flatten: false});
  const post: Post = message =>
    outer.send('Target.sendMessageToTarget', {...tunnel, message: JSON.stringify(message)});
  const sessions = new Map<string | undefined, TargetSession>();

  const add = (sessionId?: string): TargetSession => {
    const session = new TargetSession(message => post({...message, ...(sessionId && {sessionId})}));
    sessions.set(sessionId, session);
    session.once('close', () => sessions.delete(sessionId));
    session.on(
      'Target.attachedToTarget',
      (event: {sessionId: string; targetInfo: {type: string}}) => {
        const child = add(event.sessionId);
        const closeChild = (): void => child.close();
        // A target that goes takes its children along, and no event names them.
        session.once('close', closeChild);
        child.once('close', () => session.off('close', closeChild));
        session.emit('child', child, event.targetInfo.type, event.sessionId);
      }
    );
    session.on('Target.detachedFromTarget', (event: {sessionId: string}) =>
      sessions.get(event.sessionId)?.close()
    );
    return session.setMaxListeners(0);
  };

  outer.on('Target.receivedMessageFromTarget', event => {
    const message = JSON.parse(event.message) as Message;
    sessions.get(message.sessionId)?.receive(message);
  });
  const root = add();
  if (page) page.once('close', () => root.close());
  else browser.once('disconnected', () => root.close());
  return root;
}
