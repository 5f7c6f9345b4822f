// The report in Firefox.
import assert from 'node:assert/strict';
import {after, test} from 'node:test';
import {pathToFileURL} from 'node:url';
import {findText, openFirefox} from '../firefox.js';
import {makePage} from './common.js';
import {steady} from './recordings.js';

const {browser, page, errors} = await openFirefox();
after(() => browser.close());

test('a tab survives a reload', async () => {
  await page.goto(pathToFileURL(makePage('steady', steady)).href);
  await (await findText(page, 'gpulap-panels >>> [role=tab]', /GPU Trace/)).click();
  await page.reload();
  await findText(page, 'gpulap-panels >>> [role=tab][aria-selected=true]', /GPU Trace/);
  assert.deepEqual(errors, []);
});
