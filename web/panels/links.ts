// Links to a pass's view and to a frame's trace. Each asks the panel around it to go there.
import {html, nothing, type TemplateResult} from 'lit';
import {label} from './format.js';
import type {Pass} from './panel.js';
import {changeView} from './state.js';

/** The detail of a `gpulap-frame` event. */
export interface FrameChoice {
  part: number;
  frame: number;
}

export function chooseFrame(element: EventTarget, detail: FrameChoice): void {
  element.dispatchEvent(new CustomEvent('gpulap-frame', {detail, bubbles: true, composed: true}));
}

function link(content: unknown, title: unknown, go: (link: Element) => void): TemplateResult {
  const follow = (event: Event): void => {
    // The row around it may lead elsewhere.
    event.stopPropagation();
    go(event.currentTarget as Element);
  };
  return html`<button class="link" title=${title} @click=${follow}>${content}</button>`;
}

export const passLink = (pass: Pass, content: unknown = label(pass.name)): TemplateResult =>
  link(content, pass.group ? `in ${label(pass.group)}` : nothing, element =>
    changeView(element, {pass: pass.key})
  );

export const frameLink = (choice: FrameChoice): TemplateResult =>
  link(`Frame ${choice.frame}`, nothing, element => chooseFrame(element, choice));
