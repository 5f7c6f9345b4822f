// A comparison's page in Firefox.
import assert from 'node:assert/strict';
import {after, test} from 'node:test';
import {pathToFileURL} from 'node:url';
import {findText, openFirefox} from '../firefox.js';
import {comparisonPage, engineSides} from './comparisons.js';

const {browser, page, errors} = await openFirefox({colorScheme: 'dark'});
after(() => browser.close());

const find = (selector, pattern) => findText(page, `gpulap-comparison >>> ${selector}`, pattern);

test('a pass opens with its difference, and survives a reload and Back', async () => {
  await page.goto(pathToFileURL(comparisonPage('engine', ...engineSides())).href);
  const verdict = await find('.verdict', /blur got slower/);
  const background = await verdict.evaluate(each => getComputedStyle(each).backgroundColor);
  assert.equal(background, 'rgb(22, 26, 34)');
  await find('.passes tbody tr:first-child', /^blur .* \+2.00 ms \+200%/);
  await (await find('.passes tbody button', /^blur$/)).focus();
  await page.keyboard.press('Enter');
  await find('.line.added', /let taps = 15;/);
  await page.reload();
  await find('.removed .token.number', /^5$/);
  const bar = await page.$('gpulap-comparison >>> .new .heights > [title] > span');
  assert.ok((await bar.boundingBox()).height > 30);
  await page.setViewport({width: 320, height: 800});
  const spill = () => page.$eval('html', ({scrollWidth, clientWidth}) => scrollWidth - clientWidth);
  assert.equal(await spill(), 0);
  await page.evaluate(() => history.back());
  await find('.verdict', /blur got slower/);
  assert.equal(await spill(), 0);
  assert.deepEqual(errors, []);
});
