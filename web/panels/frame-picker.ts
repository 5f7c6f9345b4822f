// <gpulap-frame-picker>: the controls that step through frames. It sends `choose` with a number.
import {LitElement, html, type PropertyDeclarations, type TemplateResult} from 'lit';
import {live} from 'lit/directives/live.js';
import type {Frame} from './data.js';
import {best, define} from './element.js';

class FramePickerElement extends LitElement {
  static override properties: PropertyDeclarations = {
    frames: {attribute: false},
    number: {attribute: false},
    noun: {attribute: false}
  };
  /** In order. */
  declare frames: Frame[];
  declare number: number;
  declare noun: string;
  #typing = false;

  /** It takes its styles from the trace. */
  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected override updated(): void {
    const field = this.querySelector('input');
    if (field && !this.#typing) field.value = String(this.number);
  }

  #choose(number: number): void {
    this.dispatchEvent(new CustomEvent('choose', {detail: number}));
  }

  #stopTyping(): void {
    this.#typing = false;
    this.requestUpdate();
  }

  #renderStep(text: string, name: string, to: Frame | undefined): TemplateResult {
    return html`<button
      class="control"
      aria-label=${name}
      title=${name}
      aria-disabled=${!to}
      @click=${() => to && this.#choose(to.number)}
    >
      ${text}
    </button>`;
  }

  protected override render(): TemplateResult {
    const {frames, number} = this;
    const before = frames.filter(frame => frame.number < number);
    const [previous, next] = [before.at(-1), frames.find(frame => frame.number > number)];
    const slowest = best(
      frames.filter(frame => frame.gpu_ns),
      frame => frame.gpu_ns ?? 0
    );
    const typed = (event: Event): void => {
      const given = Math.round((event.target as HTMLInputElement).valueAsNumber);
      this.#stopTyping();
      if (Number.isSafeInteger(given)) this.#choose(Math.max(given, 0));
    };
    // The field's own step of one would often come back to the same kept frame.
    const step = (event: KeyboardEvent): void => {
      if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
      event.preventDefault();
      this.#stopTyping();
      this.#choose((event.key === 'ArrowUp' ? next : previous)?.number ?? number);
    };
    const type = (): void => {
      this.#typing = true;
      this.dispatchEvent(new Event('typing'));
    };
    const slid = (event: Event): void =>
      this.#choose(frames[(event.target as HTMLInputElement).valueAsNumber]?.number ?? number);
    return html`${this.#renderStep('‹', 'Previous frame', previous)}
      <label class="toolbar"
        >${this.noun}
        <input
          type="number"
          min="0"
          @keydown=${step}
          @change=${typed}
          @input=${type}
          @blur=${this.#stopTyping}
      /></label>
      ${this.#renderStep('›', 'Next frame', next)}
      ${this.#renderStep('Slowest', 'Slowest frame', slowest)}
      <input
        type="range"
        aria-label="Kept frames"
        aria-valuetext="Frame ${number}"
        min="0"
        max=${Math.max(frames.length - 1, 0)}
        .value=${live(String(before.length))}
        @input=${slid}
      />`;
  }
}

define('gpulap-frame-picker', FramePickerElement);
