export type {Notice} from './notices.js';
export type {Options} from './options.js';
export {attach, withTimestamps, type Profiler} from './profiler.js';
export type {Panels, Results} from './results.js';
export {watch, type Session} from './session.js';
export type * from './summary.js';
