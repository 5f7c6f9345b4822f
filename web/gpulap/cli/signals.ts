// What a signal does to the command: it ends it, waits, or only interrupts the runs.
import {rmSync} from 'node:fs';
import {constants} from 'node:os';

const NAMES: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];

export class Signals {
  /** The number of the first that came while there was a listener, or 0. */
  interruption = 0;
  /** While it is set, a signal goes to it and ends nothing. */
  listener: ((name: NodeJS.Signals) => void) | undefined;
  #draft: string | undefined;
  #holding = false;
  #held = 0;

  constructor() {
    for (const name of NAMES) process.on(name, () => this.#receive(name));
  }

  /** The file goes if a signal ends the command. With none, a signal that was held ends it now. */
  guard(draft: string | undefined): void {
    this.#draft = draft;
    if (draft) return;
    this.#holding = false;
    if (this.#held) this.endBy(this.#held);
  }

  hold(): void {
    this.#holding = true;
  }

  /** Windows has no such end, so there the status is the one that a shell would show. */
  endBy(number: number): void {
    if (this.#draft) rmSync(this.#draft, {force: true});
    for (const name of NAMES) process.removeAllListeners(name);
    if (process.platform !== 'win32') process.kill(process.pid, number);
    process.exit(128 + number);
  }

  #receive(name: NodeJS.Signals): void {
    const number = constants.signals[name];
    if (this.listener) {
      this.interruption ||= number;
      this.listener(name);
    } else if (this.#holding) this.#held = number;
    else this.endBy(number);
  }
}
