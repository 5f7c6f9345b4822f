// `import 'gpulap/live'` does the same as 'gpulap/auto', and shows the live display.
import {session} from './auto.js';
import {guardKeys} from './live/keys.js';

export {session};

if ('document' in globalThis) {
  // The display loads later, by when the page may have key listeners that would come first.
  guardKeys();
  session
    .showPanels()
    .catch((error: unknown) => console.warn('gpulap: there are no panels:', error));
}
