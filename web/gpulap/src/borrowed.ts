// A pass has one set of timestampWrites. Where the page gave its own, they stay, and the slots that
// C gave the pass stand for the page's: their values are fetched from the page's query set.
import {asOwn} from './own.js';

interface Query {
  set: GPUQuerySet;
  index: number;
}

/** For one of gpulap's query sets. */
interface Loans {
  /** By slot: the page's query, or null once its value is on the way to `values`. */
  slots: Map<number, Query | null>;
  /** Laid out as the set is. */
  values: GPUBuffer;
}

/** One encoder's slots that may have a value to fetch, and the indices of the page's queries. */
export interface Borrowing {
  slots: {loans: Loans; slot: number}[];
  indices: Set<number>;
}

const SLOT_BYTES = 8;
const SIDES = ['beginningOfPassWriteIndex', 'endOfPassWriteIndex'] as const;

export class Borrowed {
  readonly #loans = new Map<GPUQuerySet, Loans>();
  /** A resolve must begin at a multiple of 256 bytes, so each goes here first. */
  #scratch: GPUBuffer | undefined;

  constructor(private readonly makeBuffer: (size: number) => GPUBuffer) {}

  /** Before a pass: fetches the values that it might write over. */
  protect(
    encoder: GPUCommandEncoder,
    borrowing: Borrowing,
    writes: GPURenderPassTimestampWrites
  ): void {
    if (SIDES.some(side => borrowing.indices.has(Number(writes[side]))))
      this.fetch(encoder, borrowing);
  }

  /** The pass that C gave `ours` has begun with the page's stamps in their place. */
  borrow(
    borrowing: Borrowing,
    ours: GPURenderPassTimestampWrites,
    theirs: GPURenderPassTimestampWrites
  ): void {
    const {querySet} = ours;
    const loans = this.#loans.get(querySet) ?? {
      slots: new Map(),
      values: this.makeBuffer(SLOT_BYTES * querySet.count)
    };
    this.#loans.set(querySet, loans);
    for (const side of SIDES) {
      const slot = ours[side];
      if (slot === undefined) continue;
      const index = Number(theirs[side]);
      loans.slots.set(slot, {set: theirs.querySet, index});
      borrowing.slots.push({loans, slot});
      borrowing.indices.add(index);
    }
  }

  /** C has given these slots out anew. */
  forget(ours: GPURenderPassTimestampWrites): void {
    const loans = this.#loans.get(ours.querySet);
    if (loans) for (const side of SIDES) loans.slots.delete(ours[side] ?? -1);
  }

  /** In the encoder that writes them, since the page's next may write them again. */
  fetch(encoder: GPUCommandEncoder, borrowing: Borrowing): void {
    borrowing.indices.clear();
    for (const {loans, slot} of borrowing.slots.splice(0)) {
      const query = loans.slots.get(slot);
      if (!query) continue;
      let count = 0;
      for (let next; (next = loans.slots.get(slot + count)); count++) {
        if (next.set !== query.set || next.index !== query.index + count) break;
        loans.slots.set(slot + count, null);
      }
      this.#resolveTo(encoder, query, count, loans.values, slot);
    }
  }

  /** As resolveQuerySet. It resolves no slot that was left unwritten, which can hang a device. */
  resolve(
    encoder: GPUCommandEncoder,
    set: GPUQuerySet,
    first: number,
    count: number,
    to: GPUBuffer,
    at: number
  ): void {
    const loans = this.#loans.get(set);
    if (loans) asOwn(() => this.#resolveAmong(loans, encoder, {set, index: first}, count, to, at));
    else encoder.resolveQuerySet(set, first, count, to, at);
  }

  #resolveAmong(
    loans: Loans,
    encoder: GPUCommandEncoder,
    {set, index: first}: Query,
    count: number,
    to: GPUBuffer,
    at: number
  ): void {
    let run = first;
    for (let slot = first; slot <= first + count; slot++) {
      if (slot < first + count ? !loans.slots.has(slot) : run === first) continue;
      if (slot > run) this.#resolveTo(encoder, {set, index: run}, slot - run, loans.values, run);
      run = slot + 1;
    }
    if (run === first) encoder.resolveQuerySet(set, first, count, to, at);
    else encoder.copyBufferToBuffer(loans.values, SLOT_BYTES * first, to, at, SLOT_BYTES * count);
  }

  #resolveTo(
    encoder: GPUCommandEncoder,
    {set, index}: Query,
    count: number,
    to: GPUBuffer,
    slot: number
  ): void {
    const scratch = (this.#scratch ??= this.makeBuffer(to.size));
    encoder.resolveQuerySet(set, index, count, scratch, 0);
    encoder.copyBufferToBuffer(scratch, 0, to, SLOT_BYTES * slot, SLOT_BYTES * count);
  }
}
