// Each screen of the report in Firefox: what it says, what it paints, and what it answers to.
import assert from 'node:assert/strict';
import {after, test} from 'node:test';
import {pathToFileURL} from 'node:url';
import axe from 'axe-core';
import {findText, openFirefox} from '../firefox.js';
import {makeEnginePage, makePage} from './common.js';
import {diamond, steady} from './recordings.js';

const {browser, page, errors} = await openFirefox({colorScheme: 'dark'});
after(() => browser.close());

const parts = pathToFileURL(makePage('parts', steady, diamond)).href;
const engine = pathToFileURL(makeEnginePage('engine', 'engine({})')).href;

const within = selector => `gpulap-panels >>> ${selector}`;
const find = (selector, pattern = /(?:)/) => findText(page, within(selector), pattern);
const click = async (selector, pattern) => (await find(selector, pattern)).click();
const addressHas = pattern =>
  page.waitForFunction(source => new RegExp(source).test(location.hash), {}, pattern.source);

const settle = () =>
  page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });

async function boxOf(selector) {
  const element = await find(selector);
  await element.evaluate(shown => shown.scrollIntoView({block: 'nearest'}));
  await settle();
  return element.boundingBox();
}

/** Fails unless some of the canvas has a strong colour, as lines and bars do and axes do not. */
async function assertPainted(selector) {
  await settle();
  const coloured = await (
    await find(selector)
  ).evaluate(canvas => {
    const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, at) => at % 4 === 0 && data[at + 3] > 200 && data[at + 2] - red > 80)
      .length;
  });
  assert.ok(coloured > 50, `${selector} has ${coloured} coloured pixels`);
}

function screenTest(name, address, body, width = 1280) {
  test(name, async () => {
    await page.setViewport({width, height: 800});
    await page.goto('about:blank');
    await page.goto(address);
    await body();
    assert.deepEqual(errors.splice(0), []);
  });
}

screenTest('the overview zooms, opens a frame, and comes back', parts, async () => {
  await find('.tiles', /p50 1\.55 ms/);
  await find('tbody tr', /^shade .*51\.3%/);
  await assertPainted('.plot canvas');
  const {x, y, width} = await boxOf('.u-over');
  await page.mouse.move(x + (width * 100) / 199, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + (width * 150) / 199, y + 20, {steps: 3});
  await page.mouse.up();
  await addressHas(/^#frames=100\.\.150$/);
  await page.mouse.click(x + width * 0.6, y + 20);
  await find('gpulap-trace >>> .tiles', /Sum of passes 3\.45 ms/);
  await page.evaluate(() => history.back());
  await find('.whole', /Whole run/);
});

screenTest('the trace selects, zooms, reloads and opens a pass', `${parts}#tab=trace`, async () => {
  await assertPainted('gpulap-track >>> canvas');
  const first = await boxOf('[role=option]');
  await page.mouse.move(first.x + 2 * first.width, first.y + 8);
  await page.mouse.down();
  await page.mouse.up();
  await find('.details', /^shade .* GPU time 800 µs/);
  await page.mouse.wheel({deltaY: -120});
  await addressHas(/span=render:shade&gpu=/);
  await click('[aria-label="Next frame"]');
  const zoomed = await boxOf('[role=option]');
  assert.ok(zoomed.width > 2.2 * first.width);
  await page.reload();
  await find('.details', /^shade /);
  assert.ok(Math.abs((await boxOf('[role=option]')).width - zoomed.width) < 1);
  await click('.details button', /Open pass/);
  await find('gpulap-pass >>> .tiles', /800 µs/);
  await page.keyboard.press('Escape');
  await find('.details', /^shade /);
  await page.keyboard.press('Escape');
  await find('.details', /^3 spans/);
});

screenTest('the graph draws, selects and searches', `${parts}#part=2&tab=graph`, async () => {
  assert.equal((await page.$$(within('.edge'))).length, 5);
  await click('.node', /merge/);
  await find('.selection', /Follows left: read after write/);
  await (await find('gpulap-graph >>> input[type=search]')).type('righ');
  await find('.listing', /^Nodes 1 of 5 /);
});

screenTest('a pass shows its chart and its shader', `${engine}#tab=graph`, async () => {
  await click('gpulap-graph >>> tbody button', /^copy$/);
  await assertPainted('gpulap-pass >>> canvas');
  await find('pre', /^\/\/ <\/pre><b>secret<\/b> /);
  await find('.token.keyword', /^fn$/);
});

const screens = [
  [engine, 'gpulap-overview >>> canvas'],
  [`${engine}#pass=compute:copy`, 'gpulap-pass >>> pre'],
  [`${parts}#part=2&tab=graph&node=merge`, '.diagram'],
  [`${parts}#tab=trace&span=render:shade`, '.details']
];

screenTest(
  'at 320 pixels, in the dark, nothing spills out and axe finds no fault',
  'about:blank',
  async () => {
    for (const [address, selector] of screens) {
      await page.goto(address);
      await find(selector);
      await settle();
      const spill = await page.$eval('html', html => html.scrollWidth - html.clientWidth);
      const text = await page.$eval('gpulap-panels', panels => getComputedStyle(panels).color);
      assert.deepEqual([spill, text], [0, 'rgb(231, 234, 240)'], address);
      await page.evaluate(axe.source);
      const faults = await page.evaluate(async () =>
        (await window.axe.run()).violations.map(({id, nodes}) => `${id}: ${nodes[0].target}`)
      );
      assert.deepEqual(faults, [], address);
    }
  },
  320
);
