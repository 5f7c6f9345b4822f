// GPULAP_WEB_BUILD is the Emscripten build's folder, and GPULAP the native command.
import path from 'node:path';
import {serve} from '../../demo/serve.js';
import {nativeReport} from '../../gpulap/tests/harness.js';

export const serveBuilt = folder => serve(path.join(process.env.GPULAP_WEB_BUILD, folder));

export const reportOf = recording => JSON.parse(nativeReport(recording, '--json'));

/** For a page to run before it asks for a device. */
export function hideTimestamps() {
  const has = GPUSupportedFeatures.prototype.has;
  GPUSupportedFeatures.prototype.has = function (name) {
    return name !== 'timestamp-query' && has.call(this, name);
  };
}
