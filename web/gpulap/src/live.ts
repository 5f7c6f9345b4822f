// `import 'gpulap/live'` does the same as 'gpulap/auto', and shows the panels.
import {session} from './auto.js';

export {session};

// A content policy that blocks them has had its notice.
if ('document' in globalThis)
  session
    .showPanels()
    .catch((error: unknown) => console.warn('gpulap: there are no panels:', error));
