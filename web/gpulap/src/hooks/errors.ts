// Counts the page's errors, and takes none from its handlers, its scopes or the console.
import {IN_BROWSER} from '../host.js';
import {ownerOf, type Watched} from '../watched.js';
import type {Hook} from './patch.js';

/** Takes what a scope or a handler gets, or what a pipeline's promise is rejected with. */
export function sawError(watched: Watched, error: unknown): void {
  const isError = error instanceof GPUError || error instanceof GPUPipelineError;
  if (!isError || watched.backend.closed) return;
  const {message} = error;
  const ofObject = /create_?(buffer|texture)\b/i.test(message);
  watched.c.sawError(watched.name(message), error instanceof GPUOutOfMemoryError, ofObject);
}

/** It listens on after a detach, for the errors of the last frames. */
export function listenForErrors(watched: Watched): void {
  watched.device.addEventListener(
    'uncapturederror',
    // Node.js and Deno call none of their events trusted.
    event => (event.isTrusted || !IN_BROWSER) && sawError(watched, event.error),
    {capture: true, signal: watched.backend.closing.signal}
  );
}

export function hookErrorScopes(hook: Hook): void {
  hook<GPUDevice, [], Promise<GPUError | null>>(
    GPUDevice.prototype,
    'popErrorScope',
    real =>
      function () {
        const watched = ownerOf(this);
        const popped = real.call(this);
        return watched ? popped.then(error => (sawError(watched, error), error)) : popped;
      }
  );
}
