// The report keeps its view in its address. The pages are opened from file://, as users open them.
import assert from 'node:assert/strict';
import {makePage} from './common.js';
import {card, feed, hostPage, openTab, pageTest, row, settle, shows, tile} from './pages.js';
import {diamond, steady, varied} from './recordings.js';

const odd = 'a&b=c#d/é ~2 %41+\\';
const oddPart = {frames: 5, frame: () => ({passes: [1000, 2000].map(ns => ({name: odd, ns}))})};
const report = makePage('parts', steady, diamond, oddPart, varied);

const details = page => page.getByRole('group', {name: 'Details'});
const track = page => page.getByRole('listbox', {name: 'GPU spans'});
const passTitle = page => page.locator('gpulap-pass .title');
const frameShown = page => page.getByRole('spinbutton').inputValue();
const tabShown = page => page.getByRole('tab', {selected: true});
const press = (page, name) => page.getByRole('button', {name, exact: true}).first().click();
const choosePart = (page, index) => page.getByLabel('Device or program').selectOption({index});
const entries = page => page.evaluate(() => history.length);
const addressHas = (page, pattern) => page.waitForURL(({hash}) => pattern.test(hash));

/** As a colleague would: with nothing but the address. */
async function openLink(page, address = page.url()) {
  await page.goto('about:blank');
  await page.goto(address);
}

async function bar(page) {
  await settle(page);
  const {x, width} = await track(page).getByRole('option').boundingBox();
  return [Math.round(x), Math.round(width)];
}

const chart = (page, name) => page.getByRole('slider', {name}).locator('.u-over');

/** The first and the last frame that a chart shows. */
async function framesIn(page, name) {
  const ends = [];
  for (const side of [0, 1]) {
    const {width} = await chart(page, name).boundingBox();
    await chart(page, name).hover({position: {x: side ? width - 1 : 1, y: 20}});
    ends.push(Number(/\d+/.exec(await page.locator('.tip').innerText())));
  }
  return ends;
}

async function dragAcross(page, name, from, to) {
  await chart(page, name).scrollIntoViewIfNeeded();
  const {x, y, width} = await chart(page, name).boundingBox();
  await page.mouse.move(x + from * width, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + to * width, y + 20, {steps: 3});
  await page.mouse.up();
}

pageTest('a reload and a link keep the part, frame, selection and zoom', report, async page => {
  await choosePart(page, 2);
  await openTab(page, 'GPU Trace');
  await press(page, 'Next frame');
  await page.getByRole('checkbox', {name: 'Combined timeline'}).check();
  await row(page, odd).last().click();
  await track(page).press('Enter');
  const [frame, zoomed] = [await frameShown(page), await bar(page)];
  await addressHas(page, /zoom=/);
  for (const reopen of [() => page.reload(), () => openLink(page)]) {
    await reopen();
    await shows(details(page), /^a&b=c#d\/é ~2 %41\+\\ .* GPU time 2\.00 µs/);
    assert.deepEqual([await frameShown(page), await bar(page)], [frame, zoomed]);
  }
});

pageTest('Back retraces places, and neither zooming nor stepping adds any', report, async page => {
  await card(page, 'Slowest frames').getByRole('button', {name: 'Frame 130'}).first().click();
  await row(page, 'shade').click();
  const before = await entries(page);
  const writes = await track(page)
    .locator('canvas')
    .evaluate(async canvas => {
      let count = 0;
      navigation.addEventListener('currententrychange', () => count++);
      for (let turn = 0; turn < 100; turn++)
        await canvas.dispatchEvent(new WheelEvent('wheel', {deltaY: -2, clientX: 700}));
      return count;
    });
  assert.ok(writes < 50, `${writes} writes`);
  assert.equal(await entries(page), before);
  const zoomed = await bar(page);
  for (let step = 0; step < 3; step++) await press(page, 'Next frame');
  assert.equal(await entries(page), before + 1);
  await choosePart(page, 1);
  await row(page, 'merge').waitFor();

  await page.goBack();
  await shows(details(page), /^shade /);
  assert.equal(await frameShown(page), '133');
  await page.goBack();
  assert.deepEqual([await bar(page), await frameShown(page)], [zoomed, '130']);
  await page.goBack();
  await shows(tabShown(page), /Overview/);
  await page.goForward();
  await shows(details(page), /^shade /);
});

pageTest('a span opens its own pass, which a link keeps and Back closes', report, async page => {
  await choosePart(page, 3);
  await openTab(page, 'GPU Trace');
  const blur = row(page, 'blur').last().getByRole('button').first();
  const isFocused = () => blur.evaluate(button => button.matches(':focus'));
  for (const open of [
    () => page.keyboard.press('Enter'),
    () => page.keyboard.press('p'),
    () => row(page, 'blur').last().getByRole('button', {name: 'Open this pass'}).click(),
    () => press(page, 'Open pass')
  ]) {
    await blur.click();
    const scrolled = await page.evaluate(() => scrollY);
    await open();
    await shows(passTitle(page), /^light T › blur$/);
    assert.equal(await page.evaluate(() => scrollY), 0);
    await page.goBack();
    await shows(details(page), /^blur .* Within light T/);
    await page.waitForFunction(y => y > 0 && scrollY === y, scrolled);
  }
  await blur.press('Enter');
  await passTitle(page).waitFor();
  await page.goBack();
  await settle(page);
  assert.ok(await isFocused());
  await page.goForward();
  await dragAcross(page, 'time over the run', 10 / 119, 50 / 119);
  await addressHas(page, /frames=/);
  await openLink(page);
  await shows(passTitle(page), /^light T › blur$/);
  assert.deepEqual(await framesIn(page, 'time over the run'), [10, 50]);
  await press(page, 'Back');
  await shows(details(page), /^blur .* Within light T/);
});

pageTest('it keeps the graph and its node, until that is cleared', report, async page => {
  await choosePart(page, 1);
  await openTab(page, 'GPU Graph');
  const escape = () => row(page, 'left').getByRole('button').first().press('Escape');
  for (const clear of [() => press(page, 'Clear'), escape]) {
    await row(page, 'left').click();
    await addressHas(page, /node=left/);
    await page.reload();
    await card(page, 'left').waitFor();
    await clear();
    await card(page, 'Whole graph').waitFor();
    await page.waitForURL(({hash}) => !hash.includes('node'));
  }
  await openTab(page, 'Overview');
  await press(page, 'All passes and groups');
  await shows(page.locator('[role=tab]:focus'), /GPU Graph/);
  await page.reload();
  await card(page, 'Passes and groups').waitFor();
  await page.goBack();
  await shows(tabShown(page), /Overview/);
});

pageTest('the charts share a zoom, which another part does not inherit', report, async page => {
  await dragAcross(page, 'GPU frame time', 20 / 199, 60 / 199);
  await shows(tabShown(page), /Overview/);
  assert.deepEqual(await framesIn(page, 'CPU frame to frame'), [20, 60]);
  await addressHas(page, /^#frames=20\.\.60$/);
  await page.reload();
  assert.deepEqual(await framesIn(page, 'GPU frame time'), [20, 60]);
  await choosePart(page, 3);
  assert.deepEqual(await framesIn(page, 'GPU frame time'), [0, 119]);
  await page.goBack();
  await press(page, 'Whole run');
  assert.deepEqual(await framesIn(page, 'CPU frame to frame'), [0, 199]);
  await page.getByRole('slider', {name: 'GPU frame time'}).press('+');
  await addressHas(page, /^#frames=65\.\.165$/);
  await page.keyboard.press('Home');
  await addressHas(page, /^#frames=0\.\.100$/);
  await page.keyboard.press('0');
  await addressHas(page, /^$/);
});

pageTest('a mangled address gives a sane view', report, async page => {
  const base = page.url();
  await page.goto(`${base}#part=99&tab=constructor&frames=500..900&graph=none&%E0%A4%A&__proto__=1`);
  await shows(tile(page, 'Frames timed'), /200 of 200/);
  assert.deepEqual(await framesIn(page, 'GPU frame time'), [0, 199]);
  await page.goto(`${base}#tab=trace`);
  const whole = await bar(page);
  await openLink(page, `${base}#part=-1&tab=trace&frame=1e99&span=<img>&gpu=9..1&cpu=NaN..&clocks=`);
  await shows(details(page), /^3 spans .* not in this frame/);
  assert.deepEqual(await bar(page), whole);
  await page.goto(`${base}#tab=trace&frame=7&span=compute:bloom&gpu=99000000..99100000`);
  await shows(details(page), /^bloom /);
  assert.ok((await bar(page))[1] > 500);
  await page.goto(`${base}#pass=render:gone`);
  await shows(passTitle(page), /^No such pass$/);
});

pageTest(
  'embedded panels keep a view, and leave the address alone',
  hostPage('host', '<gpulap-panels tab="trace"></gpulap-panels>'),
  async page => {
    await page.evaluate(() => (location.hash = 'tab=graph'));
    await page.reload();
    const before = [page.url(), await entries(page)];
    await feed(page, 'nodes.run');
    await page.evaluate(() => window.panel.showFrame(7));
    await row(page, 'A').click();
    await press(page, 'Zoom in, GPU');
    const state = await page.evaluate(() => window.panel.state);
    assert.deepEqual(Object.keys(state).sort(), ['frame', 'gpuZoom', 'span', 'tab']);
    await openTab(page, 'Overview');
    await page.evaluate(saved => (window.panel.state = saved), state);
    await shows(details(page), /^A .* GPU time 5\.00 ms/);
    assert.deepEqual([page.url(), await entries(page)], before);
  }
);
