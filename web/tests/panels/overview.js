import assert from 'node:assert/strict';
import {writeFileSync} from 'node:fs';
import {makeEnginePage, makePage, text} from './common.js';
import {card, feed, hostPage, openTab, pageTest, row, settle, shows, tile} from './pages.js';
import {diamond, steady, varied} from './recordings.js';

const steadyPage = makePage('steady', steady);
const frameShown = page => page.getByRole('spinbutton').inputValue();

pageTest('it gives the figures, the device and the findings', steadyPage, async page => {
  await shows(tile(page, 'GPU frame time'), /p50 1\.55 ms p95 1\.55 ms/);
  await shows(tile(page, 'Maximum FPS'), /FPS 645 /);
  await shows(card(page, 'Device and method'), /Made-up GPU .* Timestamps at both ends/);
  await shows(card(page, 'Findings'), /The GPU is the bottleneck\. gpu-bound The GPU works for 1\.55 ms/);
  await shows(card(page, 'Where GPU time goes'), /shade 51\.3% 800 µs simulate/);
  assert.match(await row(page, 'shade').locator('.meter > span').getAttribute('style'), /width: 51\.\d+%/);
  assert.match(
    await page.getByRole('img').first().getAttribute('aria-label'),
    /^Distribution, from 1\.55 ms/
  );
});

pageTest('a click beside a spike opens its frame', steadyPage, async page => {
  const {x, y, width, height} = await page.locator('.u-over').first().boundingBox();
  await page.mouse.move(x + (width * 130) / 199 + 5, y + height / 2);
  await shows(page.locator('.tip'), /^Frame 130 3\.55 ms$/);
  await page.mouse.down();
  await page.mouse.up();
  assert.equal(await frameShown(page), '130');
  await shows(tile(page, 'Sum of passes'), /3\.45 ms/);
});

pageTest('the keyboard begins at the spike, and opens a frame', steadyPage, async page => {
  await page.getByRole('slider', {name: 'GPU frame time'}).focus();
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  assert.equal(await frameShown(page), '131');
});

pageTest(
  'each part has its own figures',
  makePage('parts', {...diamond, program: 'baker'}, {...steady, device: 'Second GPU'}),
  async page => {
    await shows(tile(page, 'Frames timed'), /200 of 200/);
    await page.getByRole('combobox').selectOption({label: 'Part 1 of 2: baker on Made-up GPU'});
    await shows(tile(page, 'GPU frame time'), /3\.35 ms/);
    await openTab(page, 'GPU Trace');
    await shows(row(page, 'merge'), /50\.0 µs/);
    await page.getByRole('combobox').selectOption({index: 1});
    await shows(row(page, 'bloom'), /250 µs/);
    await openTab(page, 'GPU Graph');
    await shows(row(page, 'bloom'), /compute 200 /);
  }
);

pageTest('a fence gives ranges', makePage('fence'), async page => {
  await shows(page.locator('.caveats'), /GPU times are ranges/);
  await shows(tile(page, 'GPU frame time'), /p50 [\d.]+–[\d.]+ ms/);
  await shows(tile(page, 'Maximum FPS'), /≥ \d+/);
  await openTab(page, 'GPU Trace');
  await shows(row(page, 'work'), /no GPU time: the device has no timestamps .* —/);
  await shows(page.locator('tbody tr:visible', {hasText: 'submit'}).first(), /[\d.]+–[\d.]+ ms/);
});

pageTest('a sampled run says so', makePage('sampled'), async page => {
  await shows(page.locator('.caveats'), /one frame in 8/);
  await shows(tile(page, 'Frames timed'), /20 of 160, by sampling/);
});

pageTest('a coarse clock gives means with intervals', makePage('coarse'), async page => {
  await shows(tile(page, 'GPU frame time'), /mean ~1\d\d µs 95% interval \d+–\d+ µs/);
  await openTab(page, 'GPU Graph');
  await shows(row(page, 'A'), /GPU mean [12]\d\.\d µs \(95%: [\d.]+–[\d.]+ µs\).* compute — — /);
  await shows(row(page, 'B'), /GPU mean 1\d\d µs .* compute [\d.]+–\d+ µs/);
  await openTab(page, 'GPU Trace');
  await shows(row(page, 'B'), /± 65\.5 µs/);
});

writeFileSync(
  'imported.json',
  JSON.stringify([100, 900].map(ts => ({pid: 1, tid: 1, ph: 'X', name: 'blur', ts, dur: 250})))
);
pageTest('an imported trace has scopes, and no frames', makePage('imported'), async page => {
  await page.getByText('This trace does not mark frames').waitFor();
  await openTab(page, 'GPU Graph');
  await shows(row(page, 'blur'), /unknown 2 — 250 µs/);
  await openTab(page, 'GPU Trace');
  await shows(row(page, 'blur'), /250 µs/);
});

pageTest(
  'alone, it tells its page which frame was chosen',
  hostPage('alone', '<gpulap-overview></gpulap-overview>'),
  async page => {
    await feed(page, 'nodes.early');
    await page.evaluate(() =>
      document.addEventListener('gpulap-frame', event => (window.chosen = event.detail))
    );
    await card(page, 'Slowest frames').getByRole('button').first().click();
    assert.deepEqual(await page.evaluate(() => window.chosen), {part: 0, frame: 7});
    await feed(page, 'nodes.live');
    await page.locator('[role=slider][aria-valuemax="59"]').first().waitFor();
  }
);

const enginePage = makeEnginePage('engine', 'engine({software: true})');
const names = async (page, title) =>
  (await card(page, title).locator('tbody .name .name > .label').allTextContents()).join(', ');

pageTest(
  'the first screen has where time goes and the worst finding',
  enginePage,
  async page => {
    await shows(page.locator('.caveats'), /holds the program’s shader source/);
    await shows(card(page, 'Where GPU time goes'), /bloomMerge \[kernelBlur\] 20\.0% 2\.00 ms/);
    // The command lists the software device before it.
    const worst = card(page, 'Findings').getByRole('listitem').first();
    await shows(worst, /^GPU memory use grows steadily\. memory-growth After frame/);
    for (const part of [card(page, 'Where GPU time goes'), worst, card(page, 'GPU frame time')]) {
      const {y, height} = await part.boundingBox();
      assert.ok(y + height <= 800, `${y + height}`);
    }
  },
  {viewport: {width: 1280, height: 800}}
);

pageTest('it gives kernels and memory, in tables that sort', enginePage, async page => {
  await shows(row(page, 'MatMul'), /^MatMul in second layer, first layer 2 80 40\.0% 4\.00 ms$/);
  await shows(card(page, 'Memory over the run'), /peak 48\.0 MB 28\.0 MB live at the end .* 20\.0 MB dropped/);
  await page.getByRole('slider', {name: 'Memory over the run'}).focus();
  await shows(page.locator('.tip'), /^Frame 39 48\.0 MB$/);
  await page.keyboard.press('Home');
  await shows(page.locator('.tip'), /^Frame 0 9\.00 MB$/);
  await shows(row(page, '<b>leak</b>'), /20\.0 MB dropped without destroy\(\) buffers 40 40\.0 MB 20\.0 MB$/);
  for (const [title, column, presses, order] of [
    ['Where GPU time goes', 'Per frame', 2, 'first layer, bloomMerge, second layer, copy'],
    ['By kernel', 'Calls', 2, 'copy, MatMul'],
    ['By kernel', 'Passes', 1, 'MatMul, copy'],
    ['Buffers and textures', 'Peak', 2, 'weights, <b>leak</b>']
  ]) {
    await card(page, title).getByRole('button', {name: column}).click({clickCount: presses});
    assert.equal(await names(page, title), order);
  }
});

pageTest('namesakes show their groups, which a search finds', makePage('varied', varied), async page => {
  const shares = card(page, 'Where GPU time goes');
  await shows(shares, /blur in light T .* blur in light S .* Show 17 more/);
  await shares.getByRole('searchbox').fill('blur');
  await shares.getByRole('button', {name: /^Show \d+ more$/}).click();
  const groups = await shares.locator('tbody small').allTextContents();
  assert.equal(new Set(groups).size, 20);
  await shares.getByRole('searchbox').fill('light Q');
  assert.equal(await names(page, 'Where GPU time goes'), 'light Q, blur');
});

const longNames = ['horizontal', 'vertical'].flatMap(way =>
  ['near', 'far'].map(
    field => `BabylonWebGPUDevice0_PostProcessRTT-${way}_InternalUniqueId_rgba16float_samples1_${field}`
  )
);
pageTest(
  'long names are cut where they are alike',
  makePage('long-names', {frames: 2, frame: () => ({passes: longNames.map(name => ({name, ns: 1000}))})}),
  async page => {
    await shows(card(page, 'Where GPU time goes'), /25\.0%/);
    // The characters that lie within their own box and the name's, less room for an ellipsis.
    const seen = await page.locator('tbody .label:visible').evaluateAll(labels =>
      labels.map(label => {
        let shown = '';
        const texts = document.createTreeWalker(label, NodeFilter.SHOW_TEXT);
        for (let text; (text = texts.nextNode()); ) {
          const box = text.parentElement;
          const end = box.getBoundingClientRect().right - (box.scrollWidth > box.clientWidth ? 13 : 0);
          for (let at = 0; at < text.length; at++) {
            const range = new Range();
            range.setStart(text, at);
            range.setEnd(text, at + 1);
            if (range.getBoundingClientRect().right <= Math.min(end, label.getBoundingClientRect().right) + 1)
              shown += text.data[at];
          }
        }
        return shown;
      })
    );
    assert.equal(new Set(seen).size, 4, seen.join());
    assert.ok(seen.every(name => name.length < 30), seen.join());
  },
  {viewport: {width: 320, height: 800}}
);

const bindings = [0, 1].map(at => ({name: `bindingBuffer${at}_render_${'vertex,'.repeat(30)}`, ns: 1000}));
pageTest(
  'a name is cut in one place, if that is enough',
  makePage('bindings', {frames: 2, frame: () => ({passes: bindings})}),
  async page => {
    await shows(card(page, 'Where GPU time goes'), /50\.0%/);
    const cut = await page
      .locator('tbody .cut > span:visible')
      .evaluateAll(pieces => pieces.map(piece => piece.scrollWidth > piece.clientWidth));
    assert.deepEqual(cut, [false, true, false, true]);
  }
);

pageTest(
  'newer live data redraws one card in each frame, and the reader’s own changes do not wait',
  hostPage('paced', '<gpulap-overview></gpulap-overview>'),
  async page => {
    await feed(page, 'nodes.early');
    await settle(page);
    const [changes, paced, atOnce] = await page.evaluate(async data => {
      const {panel} = window;
      const cards = () => [...panel.shadowRoot.querySelectorAll('.card')].map(card => card.textContent);
      const [early, changes] = [panel.data, []];
      let before = cards();
      await new Promise(requestAnimationFrame);
      panel.data = data;
      for (let frame = 0; frame < 40; frame++) {
        await new Promise(requestAnimationFrame);
        changes.push(cards().filter((text, index) => text !== before[index]).length);
        before = cards();
      }
      Object.assign(panel, {data: early, state: {}});
      await panel.updateComplete;
      Object.assign(panel, {data, state: {}});
      await panel.updateComplete;
      return [changes, before, cards()];
    }, text('nodes.live'));
    assert.match(changes.join(''), /^0*(10*){3,}$/);
    assert.deepEqual(paced, atOnce);
  }
);

// Too few reference frames to take the overhead out of frame time.
const dipping = {...steady, frame: number => ({...steady.frame(number), reference: number === 9})};
pageTest('the chart explains its reference frames', makePage('dipping', dipping), page =>
  shows(card(page, 'GPU frame time'), /its frame the dips are reference frames/)
);
