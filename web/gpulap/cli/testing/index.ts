/// <reference types="node" />
// `gpulap/test`: for a test that runs in Node.js, as Playwright's and Vitest's do.
import {browserFlags, installedBrowser} from '../browser.js';

export type {Options} from '../../src/options.js';
export type * from '../../src/summary.js';
export {watchPage, type PageSession, type PlaywrightPage} from './page-session.js';
export {record, type RecordOptions} from './record.js';

/**
 * What Playwright needs to start a browser that has WebGPU, with stamps that are not rounded. It
 * names the Chromium, Chrome or Edge that is installed, if one is.
 */
export function launchOptions(): {executablePath?: string; args: string[]} {
  const executablePath = process.env.GPULAP_BROWSER || installedBrowser();
  return {...(executablePath && {executablePath}), args: browserFlags()};
}
