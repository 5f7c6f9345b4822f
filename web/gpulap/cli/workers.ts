// Runs a script in each of a page's workers, ahead of the worker's own. Playwright cannot, so this
// speaks the DevTools protocol, in which a worker waits until every session has let it go.
import {EventEmitter} from 'node:events';
import type {Page} from 'playwright-core';

interface Session {
  send(method: string, params?: object): Promise<unknown>;
  on(...args: Parameters<EventEmitter['on']>): unknown;
}

interface Message {
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
}

/** Its messages travel inside its parent's. Once it has gone, each answer is undefined. */
class WorkerSession extends EventEmitter implements Session {
  readonly #answers = new Map<number, (result: unknown) => void>();
  #sent = 0;

  constructor(
    private readonly parent: Session,
    private readonly sessionId: string
  ) {
    super();
  }

  send(method: string, params: object = {}): Promise<unknown> {
    const id = ++this.#sent;
    const message = JSON.stringify({id, method, params});
    return new Promise(resolve => {
      this.#answers.set(id, resolve);
      this.parent
        .send('Target.sendMessageToTarget', {sessionId: this.sessionId, message})
        .catch(() => resolve(undefined));
    });
  }

  receive({id = 0, method, params, result}: Message): void {
    if (method) this.emit(method, params);
    this.#answers.get(id)?.(result);
    this.#answers.delete(id);
  }

  close(): void {
    for (const answer of this.#answers.values()) answer(undefined);
  }
}

export class Workers {
  readonly #live = new Set<WorkerSession>();

  /** The script may call the global function named `binding`, with a text for `receive`. */
  constructor(
    private readonly script: string,
    private readonly binding: string,
    private readonly receive: (text: string) => void
  ) {}

  async follow(page: Page): Promise<void> {
    await this.#followChildren((await page.context().newCDPSession(page)) as unknown as Session);
  }

  /** The expression's value in each worker that is still there. */
  evaluate(expression: string): Promise<unknown>[] {
    return [...this.#live].map(async worker => {
      const answer = await worker.send('Runtime.evaluate', {expression, awaitPromise: true});
      return (answer as {result?: {value?: unknown}} | undefined)?.result?.value;
    });
  }

  #followChildren(parent: Session): Promise<unknown> {
    const children = new Map<string, WorkerSession>();
    parent.on(
      'Target.attachedToTarget',
      (event: {sessionId: string; targetInfo: {type: string}}) => {
        const child = new WorkerSession(parent, event.sessionId);
        children.set(event.sessionId, child);
        if (event.targetInfo.type === 'worker') this.#enter(child);
        void this.#followChildren(child);
        void child.send('Runtime.runIfWaitingForDebugger');
      }
    );
    parent.on('Target.receivedMessageFromTarget', (event: {sessionId: string; message: string}) =>
      children.get(event.sessionId)?.receive(JSON.parse(event.message) as Message)
    );
    parent.on('Target.detachedFromTarget', (event: {sessionId: string}) => {
      const child = children.get(event.sessionId);
      child?.close();
      if (child) this.#live.delete(child);
      children.delete(event.sessionId);
    });
    return parent.send('Target.setAutoAttach', {
      autoAttach: true,
      waitForDebuggerOnStart: true,
      flatten: false
    });
  }

  #enter(worker: WorkerSession): void {
    this.#live.add(worker);
    worker.on('Runtime.bindingCalled', (event: {payload: string}) => this.receive(event.payload));
    void worker.send('Runtime.enable');
    void worker.send('Runtime.addBinding', {name: this.binding});
    // A worker has all its globals only when its own script is about to run.
    worker.once('Debugger.paused', () => {
      void worker.send('Runtime.evaluate', {expression: this.script});
      void worker.send('Debugger.disable');
    });
    void worker.send('Debugger.enable');
    void worker.send('Debugger.setInstrumentationBreakpoint', {
      instrumentation: 'beforeScriptExecution'
    });
  }
}
