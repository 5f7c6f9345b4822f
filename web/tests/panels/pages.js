// Tests in a browser. Each fails if its page logs an error or asks the network for anything.
import assert from 'node:assert/strict';
import {writeFileSync} from 'node:fs';
import {after, test} from 'node:test';
import {pathToFileURL} from 'node:url';
import {launchBrowser, openPage} from '../browser.js';
import {bundle, text} from './common.js';

const browser = await launchBrowser();
const {page, errors} = await openPage(browser);
page.on('request', request => /^(file|data):/.test(request.url()) || errors.push(request.url()));
after(() => browser.close());

export function pageTest(
  name,
  file,
  body,
  {colorScheme = 'light', viewport = {width: 1280, height: 1000}} = {}
) {
  test(name, async () => {
    await page.mouse.move(0, 0);
    await page.goto('about:blank');
    await page.setViewportSize(viewport);
    await page.emulateMedia({colorScheme});
    errors.length = 0;
    await page.goto(pathToFileURL(file).href);
    await body(page);
    assert.deepEqual(errors, []);
  });
}

/** A page of the user's own, with the bundle and this markup. */
export function hostPage(name, markup) {
  writeFileSync(
    `${name}.html`,
    `<!doctype html><meta charset="utf-8">${markup}<script type="module">${text(bundle)}</script>`
  );
  return `${name}.html`;
}

export const feed = (page, file) =>
  page.evaluate(data => {
    window.panel ??= document.body.firstElementChild;
    window.panel.data = data;
  }, text(file));

export const openTab = (page, name) => page.getByRole('tab', {name}).click();

/** Waits until the element's visible text matches. */
export async function shows(locator, pattern) {
  let seen;
  for (
    const deadline = Date.now() + 30_000;
    Date.now() < deadline;
    await locator.page().waitForTimeout(20)
  )
    if (pattern.test((seen = (await locator.innerText()).replace(/\s+/g, ' ').trim()))) return;
  assert.match(seen, pattern);
}

export const card = (page, title) =>
  page.locator('section:visible', {has: page.getByRole('heading', {name: title, exact: true})});

export const tile = (page, title) => page.locator('.tiles > div:visible', {hasText: title});

export const row = (page, name) =>
  page.locator('tbody tr:visible', {has: page.getByText(name, {exact: true})});

/** After it, every element has rendered and painted. */
export const settle = page =>
  page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
