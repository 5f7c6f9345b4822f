// The stretch that a track or a chart shows of its whole extent, and the ways to move it.
import {clamp} from './element.js';
import type {Range} from './state.js';

export interface Zoomable {
  extent: Range;
  narrowest: number;
  /** It may reach past the extent, as when it was chosen in a longer frame. */
  zoom: Range | undefined;
  /** Called with each new zoom, which is undefined once the whole extent shows. */
  change(zoom: Range | undefined): void;
}

export class Viewport {
  #subject: Zoomable;
  from = 0;
  length = 0;

  constructor(subject: Zoomable) {
    const [from, to] = subject.zoom ?? subject.extent;
    this.#subject = subject;
    this.#place(from, to - from);
  }

  get #whole(): number {
    const [start, end] = this.#subject.extent;
    return end - start;
  }

  get zoomed(): boolean {
    return this.length < this.#whole;
  }

  #allowed(length: number): number {
    return Math.min(Math.max(length, this.#subject.narrowest), this.#whole);
  }

  #place(from: number, length: number): void {
    const [start, end] = this.#subject.extent;
    this.length = this.#allowed(length);
    this.from = clamp(from, start, end - this.length);
  }

  show(from: number, length: number): void {
    this.#place(from, length);
    if (this.zoomed) this.#subject.change([this.from, this.from + this.length]);
    else if (this.#subject.zoom) this.#subject.change(undefined);
  }

  shows(from: number, to: number): boolean {
    return to >= this.from && from <= this.from + this.length;
  }

  fit(): void {
    this.show(this.from, Infinity);
  }

  /** By a fraction of what is in view. */
  pan(fraction: number): void {
    this.show(this.from + fraction * this.length, this.length);
  }

  /** The place that is this fraction of the way across stays where it is. */
  zoom(factor: number, about = 0.5): void {
    const length = this.#allowed(this.length / factor);
    this.show(this.from + about * (this.length - length), length);
  }

  zoomTo(from: number, to: number): void {
    const margin = Math.max((to - from) / 8, this.#subject.narrowest);
    this.show(from - margin, to - from + 2 * margin);
  }

  reveal(from: number, to: number): void {
    if (!this.shows(from, to)) this.show(from - this.length / 3, this.length);
  }
}
