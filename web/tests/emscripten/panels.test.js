// The panels in a page of the user's own, fed from C, as docs/reference/panels.md shows.
import {after, test} from 'node:test';
import {launchPrecise, withPage} from '../../gpulap/tests/harness.js';
import {bundlePanels} from '../../panels/build.js';
import {block} from '../manual.js';
import {serveBuilt} from './common.js';

const server = await serveBuilt('tests/emscripten');
const browser = await launchPrecise();
after(() => (server.close(), browser.close()));

async function runProgram() {
  const c = await (await import('/program.js')).default();
  const pause = () => new Promise(resolve => setTimeout(resolve, 100));
  while (!c._is_open()) await pause();
  c._build_graph();
  const profiler = c._profile(0, 0, false);
  const panels = document.querySelector('gpulap-panels');
  while (!(panels.data?.frames.timed >= 3)) {
    c._submit_frame(profiler);
    c._gpulap_end_frame(profiler);
    c._feed_panels(profiler);
    await pause();
  }
}

test("the manual's markup shows what its C feeds it", () =>
  withPage(browser, server.url, async page => {
    const give = (name, contentType, body) =>
      page.route(server.url + name, route => route.fulfill({contentType, body}));
    await give('panels.js', 'text/javascript', bundlePanels());
    await give('', 'text/html', `<link rel="icon" href="data:,">${block('panels.html.1')}`);
    await page.reload();
    await page.evaluate(runProgram);
    await page.locator('gpulap-overview').getByText('heavy').first().waitFor();
  }));
