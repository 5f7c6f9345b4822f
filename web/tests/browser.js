// Starts the Chromium that is on PATH, or the browser in GPULAP_BROWSER, for tests and benchmarks.
import {existsSync} from 'node:fs';
import path from 'node:path';
import {chromium} from 'playwright-core';

function findBrowser() {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const found = ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap(name => folders.map(folder => path.resolve(folder, name)))
    .find(existsSync);
  if (!found) throw new Error('there is no chromium on PATH: install it, or set GPULAP_BROWSER');
  return found;
}

/** A headless browser, which the caller closes. `args` are more flags for it. */
export function launchBrowser(args = []) {
  return chromium.launch({
    executablePath: process.env.GPULAP_BROWSER || findBrowser(),
    args: ['--disable-quic', ...args],
    timeout: 120_000
  });
}

/** A page, with the list to which its uncaught exceptions and console errors are added. */
export async function openPage(browser, options = {}) {
  const page = await browser.newPage(options);
  const errors = [];
  page.setDefaultTimeout(60_000);
  page.on('pageerror', error => errors.push(error.message));
  page.on('console', message => message.type() === 'error' && errors.push(message.text()));
  return {page, errors};
}
