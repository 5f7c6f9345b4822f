import assert from 'node:assert/strict';
import {writeFileSync} from 'node:fs';
import {dataOf, makePage, text} from './common.js';
import {feed, hostPage, openTab, pageTest, row, settle, shows, tile} from './pages.js';
import {steady, tree, writeRecording} from './recordings.js';

const traceTest = (name, file, body, options) =>
  pageTest(
    name,
    file,
    async page => {
      await openTab(page, 'GPU Trace');
      await settle(page);
      await body(page);
    },
    options
  );

const steadyPage = makePage('steady', steady);
const details = page => page.getByRole('group', {name: 'Details'});
const track = (page, clock) => page.getByRole('listbox', {name: `${clock} spans`});
const frameShown = page => page.getByRole('spinbutton').inputValue();
const notes = page => page.locator('gpulap-trace .panel > .note');
const press = (page, name) => page.getByRole('button', {name, exact: true}).click();
const combined = page => page.getByRole('checkbox', {name: 'Combined timeline (estimated)'});
const near = (actual, expected, slack = 1.5) =>
  assert.ok(Math.abs(actual - expected) <= slack, `${actual} is not ${expected}`);

async function goTo(page, number) {
  await page.getByRole('spinbutton').fill(String(number));
  await page.keyboard.press('Enter');
}

/** Where the current span is drawn. */
async function current(page, clock = 'GPU') {
  await settle(page);
  return track(page, clock).getByRole('option').boundingBox();
}

async function barOf(page, name, clock) {
  await row(page, name).click();
  return current(page, clock);
}

const pixel = (page, x, y) =>
  track(page, 'GPU')
    .locator('canvas')
    .evaluate(
      (canvas, at) => {
        const {left, top} = canvas.getBoundingClientRect();
        return [...canvas.getContext('2d').getImageData(at.x - left, at.y - top, 1, 1).data];
      },
      {x, y}
    );

traceTest('bars keep their gaps, and overlapping ones get rows apart', steadyPage, async page => {
  const [simulate, shade, bloom] = [
    await barOf(page, 'simulate'),
    await barOf(page, 'shade'),
    await barOf(page, 'bloom')
  ];
  near(shade.width, 2 * simulate.width);
  near(shade.x, simulate.x + 1.5 * simulate.width);
  near(bloom.x, shade.x + 1.75 * simulate.width);
  assert.ok(simulate.y === shade.y && bloom.y > shade.y);
  const opacity = async x => (await pixel(page, x, shade.y + 2))[3];
  assert.deepEqual([await opacity(shade.x + 9), await opacity(shade.x - 9)], [255, 0]);
});

traceTest('a row that comes under a resting pointer is not pointed at', steadyPage, async page => {
  const {x, y} = await row(page, 'bloom').boundingBox();
  await openTab(page, 'Overview');
  await page.mouse.move(x + 200, y + 9);
  await page.keyboard.press('End');
  await page.locator('gpulap-trace tbody tr:hover').waitFor();
  await settle(page);
  await shows(details(page), /^\d spans /);
  await page.mouse.move(x + 201, y + 9);
  await shows(details(page), /^bloom /);
});

const queuesPage = makePage('queues', {
  calibrated: true,
  frames: 3,
  frame: () => ({
    passes: [
      {name: 'shade', ns: 400_000},
      {name: 'simulate', ns: 200_000, gap: 1000, queue: 1},
      {name: 'bloom', ns: 100_000, gap: 1000}
    ]
  })
});

traceTest('each queue has its own rows, on the CPU’s clock if it can', queuesPage, async page => {
  assert.ok(await combined(page).isChecked());
  const [shade, bloom] = [await barOf(page, 'shade'), await barOf(page, 'bloom')];
  assert.ok(shade.y === bloom.y && (await barOf(page, 'simulate')).y > shade.y);
  await shows(details(page), / Queue 1/);
});

traceTest('hovering gives details', steadyPage, async page => {
  const {x, y, width} = await current(page);
  await page.mouse.move(x + 2 * width, y + 8);
  await shows(
    details(page),
    /^shade Kind render GPU time 800 µs CPU time 800 ns .* Gap before 200 µs/
  );
  await shows(page.locator('.tip'), /^shade 800 µs$/);
  await page.mouse.move(x + 1.25 * width, y + 8);
  await shows(details(page), /^3 spans/);
});

traceTest('keyboard focus gives details, and arrows move it', steadyPage, async page => {
  await page.getByRole('button', {name: 'Fit, GPU'}).focus();
  for (const [key, pattern] of [
    ['Tab', /^simulate/],
    ['ArrowRight', /^shade/],
    ['ArrowDown', /^bloom .* Overlap 100 µs/],
    ['ArrowUp', /^shade/],
    ['Home', /^simulate/]
  ]) {
    await page.keyboard.press(key);
    await shows(details(page), pattern);
  }
  await page.getByRole('option', {name: 'simulate, compute, 400 µs'}).waitFor();
});

traceTest(
  'the wheel zooms about the pointer, a drag pans, and keys do both',
  steadyPage,
  async page => {
    const whole = await barOf(page, 'shade');
    const cpu = await current(page, 'CPU');
    await page.mouse.move(whole.x, whole.y + 8);
    await page.mouse.wheel(0, -60);
    while ((await current(page)).width === whole.width);
    const zoomed = await current(page);
    near(zoomed.width, whole.width * 2 ** 0.25);
    near(zoomed.x, whole.x);
    await page.mouse.down();
    await page.mouse.move(whole.x - 60, whole.y + 8, {steps: 3});
    await page.mouse.up();
    near((await current(page)).x, zoomed.x - 60);
    assert.deepEqual(await current(page, 'CPU'), cpu);
    await page.keyboard.press('a');
    assert.ok((await current(page)).x > zoomed.x - 60);
    await page.keyboard.press('0');
    assert.deepEqual(await current(page), whole);
    await page.keyboard.press('+');
    assert.ok((await current(page)).width > 1.4 * whole.width);
  }
);

traceTest(
  'clocks are separate until they are combined, with their uncertainty',
  steadyPage,
  async page => {
    assert.equal(await combined(page).isChecked(), false);
    near((await current(page)).x, (await current(page, 'CPU')).x);
    await combined(page).check();
    await page.getByText('estimated place on the CPU’s clock, ± 40.0 µs').waitFor();
    const [gpu, cpu] = [await current(page), await current(page, 'CPU')];
    const perMicrosecond = gpu.width / 400;
    near(gpu.x - cpu.x, 54 * perMicrosecond);
    const shaded = async before =>
      (await pixel(page, gpu.x - before * perMicrosecond, gpu.y + 2))[3] > 0;
    assert.deepEqual([await shaded(35), await shaded(45)], [true, false]);
    await goTo(page, 5);
    await combined(page).waitFor({state: 'detached'});
    near((await current(page)).x, (await current(page, 'CPU')).x);
  }
);

traceTest('any frame can be opened, and the selection goes along', steadyPage, async page => {
  await row(page, 'simulate').click();
  await page.getByRole('searchbox').fill('sim');
  await row(page, 'shade').waitFor({state: 'detached'});
  await page.getByRole('button', {name: 'Slowest frame'}).click();
  await shows(details(page), /^simulate .* GPU time 2\.40 ms/);
  await page.getByRole('button', {name: 'Previous frame'}).click();
  assert.equal(await frameShown(page), '129');
  await goTo(page, 5000);
  assert.equal(await frameShown(page), '199');
  await goTo(page, 5000);
  assert.equal(await frameShown(page), '199');
});

traceTest(
  'a skipped node has no bar, and a CPU-timed copy says so',
  makePage('nodes'),
  async page => {
    await goTo(page, 3);
    await row(page, 'B').click();
    await shows(details(page), /^B Clear Kind compute GPU time — skipped CPU time — skipped/);
    await row(page, 'K').click();
    await shows(
      details(page),
      /GPU time — the device has no timestamps between passes .* Timed by the CPU only/
    );
    await track(page, 'GPU').focus();
    for (const [key, pattern] of [
      ['ArrowDown', /^main /],
      ['ArrowDown', /^A /],
      ['ArrowRight', /^C /],
      ['ArrowRight', /^C /]
    ]) {
      await page.keyboard.press(key);
      await shows(details(page), pattern);
    }
  }
);

traceTest(
  'a long run says what it kept, and a frame of 10,000 spans can be read',
  makePage('tree', tree(10_000, 12)),
  async page => {
    await shows(
      page.locator('gpulap-trace .note').first(),
      /^\d+ of 12 frames were kept .* the slowest, and an even sample of the rest/
    );
    await track(page, 'GPU').focus();
    for (const key of ['ArrowDown', 'End', 'Enter']) await page.keyboard.press(key);
    await shows(
      details(page),
      /^node 9999 .* Resources node 9999 out: storage write, 1\.00 MB node 9996 out: storage read/
    );
    assert.ok((await current(page)).width > 500);
    const kept = dataOf('tree.html').timelines[0].frames.map(frame => frame.number);
    const absent = [...Array(12).keys()].find(number => !kept.includes(number));
    await goTo(page, absent);
    await shows(notes(page), new RegExp(`^Frame ${absent} was not kept for the trace\\. This is`));
  }
);

traceTest('a selection is cleared by its button, Esc or a click', steadyPage, async page => {
  const {x, y, width} = await barOf(page, 'simulate');
  for (const clear of [
    () => press(page, 'Clear'),
    () => page.keyboard.press('Escape'),
    () => page.mouse.click(x + 1.25 * width, y + 8)
  ]) {
    await page.mouse.click(x + 9, y + 8);
    await page.mouse.move(0, 0);
    await shows(details(page), /^simulate /);
    await clear();
    await shows(details(page), /^3 spans .* Counters particles/);
  }
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  const zoomed = await current(page);
  await page.keyboard.press('Escape');
  await shows(details(page), /^3 spans/);
  assert.deepEqual(await current(page), zoomed);
  await page.keyboard.press('Escape');
  near((await current(page)).width, width);
});

const driftPage = makePage('drift', {
  frames: 3,
  frame: number => ({
    passes: [
      {name: 'shadows', ns: number === 2 ? 3_000_000 : 1_000_000},
      {name: 'blur', ns: 20_000},
      {name: 'blur', ns: 10_000},
      ...(number === 1 ? [] : [{name: 'sharpen', ns: 500_000}])
    ]
  })
});

traceTest('zoom survives a step, and keeps the selection in view', driftPage, async page => {
  await goTo(page, 0);
  await row(page, 'blur').last().click();
  await track(page, 'GPU').press('Enter');
  const zoomed = await current(page);
  assert.ok(zoomed.width > 500);
  await press(page, 'Next frame');
  near((await current(page)).width, zoomed.width);
  await press(page, 'Next frame');
  await shows(details(page), /^blur .* GPU time 10\.0 µs .* GPU start 3\.02 ms/);
  assert.ok((await current(page)).width > 500);
  await row(page, 'sharpen').click();
  await press(page, 'Previous frame');
  await shows(details(page), /The selected span is not in this frame/);
  await press(page, 'Previous frame');
  await shows(details(page), /^sharpen /);
});

const numberedPage = makePage('numbered', {
  frames: 200,
  frame: number => ({passes: ['blur', 'merge'].map(name => ({name: `[${number}] ${name}`, ns: 900}))})
});

traceTest('a selection outlasts labels that hold the frame’s number', numberedPage, async page => {
  await goTo(page, 150);
  await track(page, 'GPU').press('End');
  await press(page, 'Next frame');
  await shows(details(page), / Recorded as \[151\] merge /);
});

const longName = step => `Scene/PostProcessRenderPipeline-${step} - RenderPass`;
const steps = ['blur', 'merge', 'sharpen', 'grain', 'tint', 'dither'];
const longPage = makePage('long', {
  frames: 1,
  frame: () => ({passes: steps.map(step => ({name: longName(step), ns: 1000}))})
});

traceTest('a narrow bar shows where its name differs from others', longPage, async page => {
  await page.evaluate(() => {
    window.painted = '';
    CanvasRenderingContext2D.prototype.fillText = text => (window.painted += text);
  });
  await row(page, longName('blur')).click();
  await settle(page);
  assert.match(await page.evaluate(() => window.painted), new RegExp(steps.join('.*…')));
});

// Its passes overlap, so each needs a row of the track.
const tallPage = makePage('tall', {
  frames: 1,
  frame: () => ({
    passes: Array.from({length: 16}, (_, index) => ({
      name: `pass ${index}`,
      ns: 100_000,
      gap: index && -99_000
    }))
  })
});

for (const viewport of [
  {width: 1280, height: 500},
  {width: 320, height: 640}
])
  traceTest(
    `the details stay in sight, and clear of the span, at ${viewport.width} pixels`,
    tallPage,
    async page => {
      await track(page, 'GPU').focus();
      for (let step = 0; step < 15; step++) await page.keyboard.press('ArrowDown');
      await shows(details(page), /^pass 15 /);
      const [bar, box] = [await current(page), await details(page).boundingBox()];
      for (const {y, height} of [bar, box]) assert.ok(y >= 0 && y + height <= viewport.height + 1);
      assert.ok(bar.x + bar.width <= box.x || bar.y + bar.height <= box.y);
      await row(page, 'pass 15').scrollIntoViewIfNeeded();
      assert.ok((await details(page).boundingBox()).y >= 0);
    },
    {viewport}
  );

traceTest('an unsampled frame is told from one that never was', makePage('sampled'), async page => {
  const sampled = dataOf('sampled.html').timelines[0].frames.map(frame => frame.number);
  const skipped = sampled[5] + 1;
  await goTo(page, skipped);
  await shows(notes(page), new RegExp(`^Frame ${skipped} was left out by sampling\\. This is`));
  await page.keyboard.press('ArrowUp');
  assert.equal(await frameShown(page), String(sampled[6]));
  await goTo(page, 999);
  await shows(notes(page), /^There is no frame 999: the recording ends at frame 159\./);
});

writeRecording('gaps.json', {...steady, frames: 30});
const events = JSON.parse(text('gaps.json')).filter(
  ({cat, args: {frame}}) => cat !== 'counter' && !(frame < 10 || frame === 20)
);
events.at(-1).args.frames_skipped = 1;
writeFileSync('gaps.json', JSON.stringify(events));

traceTest('a lost frame is told from one before the recording', makePage('gaps'), async page => {
  await goTo(page, 20);
  await shows(notes(page), /^Frame 20 was lost when gpulap fell behind\./);
  await goTo(page, 3);
  await shows(notes(page), /^There is no frame 3: the recording begins at frame 10\./);
});

const alone = hostPage('alone', '<gpulap-trace></gpulap-trace>');

pageTest('live, it steps through the frames around a studied one', alone, async page => {
  await feed(page, 'nodes.early');
  await row(page, 'A').click();
  await feed(page, 'nodes.later');
  await feed(page, 'nodes.live');
  for (const [name, number] of [
    ['Next frame', '12'],
    ['Previous frame', '11'],
    ['Previous frame', '10']
  ]) {
    await press(page, name);
    assert.equal(await frameShown(page), number);
  }
  await goTo(page, 30);
  await shows(notes(page), /^Frame 30 is older than the live panels keep\./);
  await goTo(page, 70);
  await shows(notes(page), /^Frame 70 has not arrived yet\./);
  await feed(page, 'nodes.early');
  assert.ok(await page.getByRole('checkbox', {name: 'Follow the latest'}).isChecked());
});

pageTest('live, all of it moves to a new frame at once', alone, async page => {
  await feed(page, 'nodes.early');
  await settle(page);
  const [first, settled] = await page.evaluate(async data => {
    const root = window.panel.shadowRoot;
    const shown = () => [
      ...[...root.querySelectorAll('gpulap-track')].map(({track}) => track.lanes),
      root.querySelector('tbody').textContent
    ];
    const before = shown();
    const changed = () => shown().map((part, index) => part !== before[index]);
    window.panel.data = data;
    await window.panel.updateComplete;
    const first = changed();
    for (let frame = 0; frame < 12; frame++) await new Promise(requestAnimationFrame);
    return [first, changed()];
  }, text('nodes.live'));
  assert.ok(settled[0]);
  assert.deepEqual(first, settled);
});

pageTest(
  'live, it follows the latest frame until one is studied',
  alone,
  async page => {
    await feed(page, 'nodes.unbegun');
    await page.getByText('No frame has arrived yet').waitFor();
    await feed(page, 'nodes.early');
    assert.equal(await frameShown(page), '11');
    await page.getByRole('button', {name: 'Slowest frame'}).click();
    await feed(page, 'nodes.live');
    await page.evaluate(() => document.body.append(window.panel));
    assert.equal(await frameShown(page), '7');
    await shows(tile(page, 'Sum of passes'), /7\.00 ms/);
    await page.getByRole('checkbox', {name: 'Follow the latest'}).check();
    assert.equal(await frameShown(page), '59');
  }
);
