// Drives Firefox, for tests of the pages. Playwright needs a build of its own, so this uses Puppeteer.
// Its selectors reach into shadow roots with `>>>`, as in `gpulap-panels >>> [role=tab]`.
import assert from 'node:assert/strict';
import {existsSync} from 'node:fs';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import puppeteer from 'puppeteer-core';

/** The exit status by which CTest knows a skipped test. */
const SKIPPED = 77;

/** Ubuntu's `firefox` is a snap, which cannot read the tests' files, so it is not looked for. */
const findFirefox = () =>
  process.env.GPULAP_FIREFOX ||
  (process.env.PATH ?? '')
    .split(path.delimiter)
    .map(folder => path.resolve(folder, 'firefox-esr'))
    .find(existsSync);

/**
 * A headless Firefox, which the caller closes, and its one page. The page's uncaught exceptions,
 * console errors and network requests are added to `errors`. Without Firefox the test is skipped.
 */
export async function openFirefox({colorScheme = 'light'} = {}) {
  const executablePath = findFirefox();
  if (!executablePath) {
    console.log('skipped: there is no firefox-esr on PATH, and GPULAP_FIREFOX is not set');
    process.exit(SKIPPED);
  }
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath,
    timeout: 120_000,
    defaultViewport: {width: 1280, height: 800},
    extraPrefsFirefox: {
      'layout.css.prefers-color-scheme.content-override': colorScheme === 'dark' ? 0 : 1
    }
  });
  const [page] = await browser.pages();
  const errors = [];
  page.setDefaultTimeout(60_000);
  page.on('pageerror', error => errors.push(error.message));
  page.on('console', message => message.type() === 'error' && errors.push(message.text()));
  page.on(
    'request',
    request => /^(file|data|about):/.test(request.url()) || errors.push(request.url())
  );
  return {browser, page, errors};
}

const visibleTexts = (page, selector) =>
  page.$$eval(selector, elements =>
    elements.map(each => (each.checkVisibility() ? each.innerText.replace(/\s+/g, ' ').trim() : null))
  );

/** Waits for a visible element that fits the selector and whose text matches, and gives it. */
export async function findText(page, selector, pattern) {
  let texts;
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await sleep(20)) {
    texts = await visibleTexts(page, selector);
    const at = texts.findIndex(text => text !== null && pattern.test(text));
    if (at >= 0) return (await page.$$(selector))[at];
  }
  return assert.fail(`no ${selector} matches ${pattern}: ${JSON.stringify(texts)}`);
}
