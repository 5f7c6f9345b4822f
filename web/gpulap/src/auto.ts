// `import 'gpulap/auto'` times every device that is asked for after it.
import {watch, type Session} from './session.js';

/** Also the global `gpulap`, for the console. */
export const session: Session = watch();

declare global {
  var gpulap: Session;
}

globalThis.gpulap = session;
