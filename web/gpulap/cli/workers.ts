// Runs a script in each of the browser's workers, ahead of the worker's own. Playwright
// cannot, so this speaks the DevTools protocol, and keeps each new target waiting until it is ready.
import type {Browser, Page} from 'playwright-core';
import {openTunnel, type TargetSession} from './tunnel.js';

const WORKERS = ['worker', 'shared_worker', 'service_worker'];
/** The types of target that are workers, or can start one. */
const HOLDERS = ['page', 'iframe', ...WORKERS];

interface Thrown {
  exceptionDetails: {text: string; exception?: {description?: string}};
}

export class Workers {
  readonly #live = new Set<TargetSession>();
  #root: TargetSession | undefined;

  /** The script may call the global function named `binding`, with a text for `receive`. */
  constructor(
    private readonly script: string,
    private readonly binding: string,
    private readonly receive: (text: string) => void,
    private readonly threw: (what: string) => void = () => {}
  ) {}

  /** With a page, only those that it starts. */
  async follow(browser: Browser, page?: Page): Promise<void> {
    this.#root = await openTunnel(browser, page);
    if (!(await this.#followChildren(this.#root)))
      throw new Error('the browser refused to let its workers be followed');
  }

  /** No later worker gets the script. */
  async leave(): Promise<void> {
    await this.#root?.send('Target.setAutoAttach', {
      autoAttach: false,
      waitForDebuggerOnStart: false,
      flatten: true
    });
  }

  /** The expression's value in each worker that is still there. */
  evaluate(expression: string): Promise<unknown>[] {
    return [...this.#live].map(async worker => {
      const answer = await worker.send('Runtime.evaluate', {expression, awaitPromise: true});
      return (answer as {result?: {value?: unknown}} | undefined)?.result?.value;
    });
  }

  #followChildren(parent: TargetSession): Promise<unknown> {
    parent.on('child', (child: TargetSession, type: string, sessionId: string) => {
      const start = (): Promise<unknown> => {
        if (WORKERS.includes(type)) this.#enter(child);
        return child.send('Runtime.runIfWaitingForDebugger');
      };
      child.on('Runtime.bindingCalled', (event: {payload: string}) => this.receive(event.payload));
      // A shared or service worker keeps its session when it ends, and waits for it on a restart.
      child.on('Inspector.targetCrashed', () => this.#live.delete(child));
      child.on('Inspector.targetReloadedAfterCrash', () => void start());
      child.once('close', () => this.#live.delete(child));
      if (HOLDERS.includes(type)) void this.#followChildren(child);
      void start().then(() => {
        if (!HOLDERS.includes(type)) void parent.send('Target.detachFromTarget', {sessionId});
      });
    });
    return parent.send('Target.setAutoAttach', {
      autoAttach: true,
      waitForDebuggerOnStart: true,
      flatten: true
    });
  }

  #enter(worker: TargetSession): void {
    this.#live.add(worker);
    worker.on('Runtime.exceptionThrown', ({exceptionDetails: {text, exception}}: Thrown) =>
      this.threw(exception?.description ?? text)
    );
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
