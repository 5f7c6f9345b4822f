// The JavaScript end of src/web/leases.c: slots for an encoder, to be had while C is at rest.
import type {Watched} from './watched.js';

/** So many are taken from C at once, at most. A small page never needs that many. */
const MOST_STOCK = 128;

export interface Lease {
  readonly querySet: GPUQuerySet;
  readonly first: number;
  readonly slots: number;
  readonly buffer: GPUBuffer;
  /** Addresses in C. */
  readonly page: number;
  readonly readback: number;
  used: number;
}

export class Leases {
  readonly #stock: Lease[] = [];
  #wanted = 1;

  constructor(private readonly watched: Watched) {}

  take(): Lease | undefined {
    if (this.#stock.length === 0) {
      this.#wanted = Math.min(2 * this.#wanted, MOST_STOCK);
      this.restock();
    }
    return this.#stock.pop();
  }

  restock(): void {
    const {watched} = this;
    const {c, backend} = watched;
    for (let at; this.#stock.length < this.#wanted && (at = c.takeLease() / 4);) {
      const word = (index: number): number => watched.words[at + index] as number;
      this.#stock.push({
        querySet: backend.get(word(0)),
        first: word(1),
        slots: word(2),
        buffer: backend.get(word(3)),
        page: word(4),
        readback: word(5),
        used: 0
      });
    }
  }
}
