// Runs a script in each of the browser's dedicated workers, ahead of the worker's own. Playwright
// cannot, so this speaks the DevTools protocol, and keeps each new target waiting until it is ready.
import type {Browser} from 'playwright-core';
import {openTunnel, type TargetSession} from './tunnel.js';

/** The types of target that can start a dedicated worker of the page's. */
const HOLDERS = ['page', 'iframe', 'worker'];

export class Workers {
  readonly #live = new Set<TargetSession>();

  /** The script may call the global function named `binding`, with a text for `receive`. */
  constructor(
    private readonly script: string,
    private readonly binding: string,
    private readonly receive: (text: string) => void
  ) {}

  async follow(browser: Browser): Promise<void> {
    if (!(await this.#followChildren(await openTunnel(browser))))
      throw new Error('the browser refused to let its workers be followed');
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
      if (type === 'worker') this.#enter(child);
      if (HOLDERS.includes(type)) void this.#followChildren(child);
      void child.send('Runtime.runIfWaitingForDebugger').then(() => {
        // A shared or service worker that restarts would wait for a session that stayed.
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
    worker.once('close', () => this.#live.delete(worker));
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
