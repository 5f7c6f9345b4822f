// The page of `make web-demo`.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {after, test} from 'node:test';
import {launchPrecise, scopeNamed, withPage} from '../../gpulap/tests/harness.js';
import {reportOf, serveBuilt} from './common.js';

const PATIENCE = {timeout: 240_000};
const server = await serveBuilt('demo');
const browser = await launchPrecise();
after(() => (server.close(), browser.close()));

test('the ray tracer shows its figures and panels, and saves a recording', () =>
  withPage(browser, server.url, async page => {
    await page.getByText(/^GPU [\d.]+ ms$/).waitFor(PATIENCE);
    await page.getByText(/^maximum FPS [\d.]+$/).waitFor();
    await page.locator('gpulap-trace').getByText('primary rays').first().waitFor();
    await page.locator('gpulap-graph').getByText('visibility').first().waitFor({state: 'attached'});

    const saved = page.waitForEvent('download', PATIENCE);
    await page.getByRole('button', {name: 'Record'}).click();
    const report = reportOf(readFileSync(await (await saved).path()));
    assert.equal(report.complete, true);
    assert.equal(report.frames.timed, report.frames.seen);
    for (const name of ['primary rays', 'reflections', 'picture'])
      assert.ok(scopeNamed(report, name).gpu.total_ns > 0, name);
    assert.equal(await page.getByRole('alert').first().textContent(), '');
  }));

test('a lost device is shown', () =>
  withPage(browser, 'about:blank', async page => {
    await page.addInitScript(() => {
      const request = GPUAdapter.prototype.requestDevice;
      GPUAdapter.prototype.requestDevice = async function (descriptor) {
        return (window.device = await request.call(this, descriptor));
      };
    });
    await page.goto(server.url);
    await page.getByText(/^GPU [\d.]+ ms$/).waitFor(PATIENCE);
    await page.evaluate(() => window.device.destroy());
    await page.getByText(/^gpulap demo: the device (was|is) lost/).waitFor();
  }));

test('a browser without WebGPU is told so', () =>
  withPage(browser, 'about:blank', async page => {
    await page.addInitScript(() => delete Navigator.prototype.gpu);
    await page.goto(server.url);
    await page.getByText('This browser has no WebGPU').waitFor();
  }));

test('the server gives only the files in its folder', async () => {
  assert.equal((await fetch(`${server.url}page.js`)).status, 200);
  for (const name of ['missing.js', '..%2Ftests%2Femscripten%2Fprogram.js', '%'])
    assert.equal((await fetch(server.url + name)).status, 404);
});
