// The JavaScript end of src/web/objects.c. Its calls wait while C is at rest, in their order.
import type {Resource} from './resources.js';
import type {Watched} from './watched.js';

/** A lap_holding, and whose it is. */
export interface Holding {
  readonly ledger: Ledger;
  readonly bytes: number;
  account: number;
}

export class Ledger {
  /** Made since C was last told. */
  bindGroups = 0;
  otherObjects = 0;
  readonly #collected = new FinalizationRegistry<Holding>(holding => this.remove(holding, false));

  constructor(private readonly watched: Watched) {}

  add(resource: Resource, label: unknown, bytes: number): void {
    const {watched} = this;
    const holding = (resource.holding = {ledger: this, bytes, account: 0});
    this.#collected.register(resource, holding);
    this.#book(() => {
      holding.account = watched.c.addObject(resource.isTexture, watched.name(label), bytes);
    });
  }

  relabel(holding: Holding, label: unknown): void {
    const {watched} = this;
    this.#book(() => {
      const {account, bytes} = holding;
      holding.account = watched.c.relabelObject(account, bytes, watched.name(label));
    });
  }

  /** Unless it was destroyed, the page has only let go of it. */
  remove(holding: Holding, destroyed: boolean): void {
    this.#book(() => {
      this.watched.c.removeObject(holding.account, holding.bytes, destroyed);
      holding.account = 0;
    });
  }

  #book(call: () => void): void {
    const {active, rest} = this.watched;
    if (active) rest.soon(call, rest.latestMs);
  }
}
