// The stretch of time that a track shows. Tracks on one timeline share one.
import {clamp} from './element.js';

const NARROWEST_NS = 10;

export class Viewport extends EventTarget {
  readonly start: number;
  readonly whole: number;
  from: number;
  length: number;

  constructor(from: number, to: number) {
    super();
    const margin = Math.max((to - from) / 100, NARROWEST_NS);
    this.from = this.start = from - margin;
    this.length = this.whole = to - from + 2 * margin;
  }

  get zoomed(): boolean {
    return this.length < this.whole;
  }

  show(from: number, length: number): void {
    this.length = clamp(length, NARROWEST_NS, this.whole);
    this.from = clamp(from, this.start, this.start + this.whole - this.length);
    this.dispatchEvent(new Event('change'));
  }

  fit(): void {
    this.show(this.start, this.whole);
  }

  /** By a fraction of what is in view. */
  pan(fraction: number): void {
    this.show(this.from + fraction * this.length, this.length);
  }

  /** The time that is this fraction of the way across stays where it is. */
  zoom(factor: number, about = 0.5): void {
    const length = clamp(this.length / factor, NARROWEST_NS, this.whole);
    this.show(this.from + about * (this.length - length), length);
  }

  zoomTo(from: number, to: number): void {
    const margin = Math.max((to - from) / 8, NARROWEST_NS);
    this.show(from - margin, to - from + 2 * margin);
  }

  reveal(from: number, to: number): void {
    if (to < this.from || from > this.from + this.length)
      this.show(from - this.length / 3, this.length);
  }
}
