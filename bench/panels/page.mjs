// Usage: node page.mjs GPULAP
// The size of the page, how soon it answers, and how quickly a trace pans; each beside a small run's.
import {execFileSync} from 'node:child_process';
import {mkdtempSync, rmSync, statSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {pathToFileURL} from 'node:url';
import {launchBrowser, openPage} from '../../web/tests/browser.js';
import {noise, steady, tree, writeRecording} from '../../web/tests/panels/recordings.js';

const [SPANS, WIDEST, ROUNDS, STEPS] = process.env.BENCH_TRIAL
  ? [1000, 100, 1, 4]
  : [1e6, 1e4, 5, 240];

const flat = passes => ({
  frames: Math.ceil(SPANS / passes),
  frame: number => ({
    passes: Array.from({length: passes}, (_, index) => ({
      name: `pass ${index}`,
      kind: index % 3 ? 'compute' : 'render',
      gap: Math.round(3000 * noise(number, index, 1)),
      ns: Math.round(5000 + 200_000 * noise(index) + 20_000 * noise(number, index))
    }))
  })
});

const runs = {
  'baseline: 200 frames of 3': steady,
  'frames of 33 passes': flat(33),
  [`frames of ${WIDEST} passes`]: flat(WIDEST),
  [`a graph of ${WIDEST} nodes`]: tree(WIDEST, SPANS / WIDEST)
};

const rank = (values, share) => values.sort((a, b) => a - b)[Math.ceil(share * values.length) - 1];

/** In the page: notes when the frame after the first chart's begins. */
function watchForChart() {
  const chart = () =>
    ['gpulap-panels', 'gpulap-overview', 'gpulap-course']
      .reduce((root, name) => root?.querySelector(name)?.shadowRoot, document)
      ?.querySelector('canvas');
  window.ready = (async () => {
    while (!chart()) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return performance.now();
  })();
}

async function openTab(tab) {
  const began = performance.now();
  tab.click();
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  return performance.now() - began;
}

/** In the page: zooms in a little, so that most spans are in view, and pans once in each frame. */
async function pan(canvas, steps) {
  const turn = delta => canvas.dispatchEvent(new WheelEvent('wheel', delta));
  const picture = async () => (await new Promise(requestAnimationFrame), canvas.toDataURL());
  // A pan updates the panels, then the trace, then the track.
  const elements = [];
  for (let at = canvas; (at = at.getRootNode().host); ) elements.unshift(at);
  turn({deltaY: -60, clientX: canvas.getBoundingClientRect().left});
  const before = await picture();
  const [work, intervals] = [[], []];
  for (let step = 0, last; step <= steps; step++) {
    await new Promise(requestAnimationFrame);
    const began = performance.now();
    if (step) intervals.push(began - last);
    last = began;
    turn({deltaX: step % 60 < 35 ? 1 : -1});
    for (const element of elements) await element.updateComplete;
    work.push(performance.now() - began);
  }
  if ((await picture()) === before) throw new Error('the trace did not move');
  return {work, intervals};
}

async function measure(browser, scratch, part) {
  const [recording, file] = ['run.json', 'run.html'].map(name => path.join(scratch, name));
  writeRecording(recording, part);
  const began = performance.now();
  execFileSync(process.argv[2], ['report', recording, '--html', file]);
  const written = performance.now() - began;
  const times = {ready: [], graph: [], trace: [], work: [], intervals: []};
  for (let round = 0; round < ROUNDS; round++) {
    const {page, errors} = await openPage(browser, {viewport: {width: 1440, height: 900}});
    await page.addInitScript(watchForChart);
    await page.goto(pathToFileURL(file).href);
    times.ready.push(await page.evaluate(() => window.ready));
    for (const tab of ['graph', 'trace'])
      times[tab].push(await page.locator(`#${tab}`).evaluate(openTab));
    if (round === 0)
      Object.assign(times, await page.locator('gpulap-track canvas').first().evaluate(pan, STEPS));
    if (errors.length) throw new Error(errors[0]);
    await page.close();
  }
  return {
    'recording, MB': statSync(recording).size / 1e6,
    'written in, ms': written,
    'page, MB': statSync(file).size / 1e6,
    'interactive, ms': rank(times.ready, 0.5),
    'GPU Graph opens, ms': rank(times.graph, 0.5),
    'GPU Trace opens, ms': rank(times.trace, 0.5),
    'pan: script p50, ms': rank(times.work, 0.5),
    'pan: frame p50, ms': rank(times.intervals, 0.5),
    'pan: frame p95, ms': rank(times.intervals, 0.95)
  };
}

const scratch = mkdtempSync(path.join(tmpdir(), 'gpulap-bench-'));
const browser = await launchBrowser();
try {
  console.log(
    `The page for ${SPANS} spans, in Chromium ${browser.version()}; medians of ${ROUNDS} loads`
  );
  let baseline;
  for (const [name, part] of Object.entries(runs)) {
    const figures = await measure(browser, scratch, part);
    console.log(name);
    for (const [figure, value] of Object.entries(figures)) {
      const ratio = baseline?.[figure]
        ? `  ${(value / baseline[figure]).toFixed(2)} times the baseline`
        : '';
      console.log(`  ${figure.padEnd(20)} ${value.toFixed(2).padStart(9)}${ratio}`);
    }
    baseline ??= figures;
  }
  console.log(
    'Targets: under 10 MB, interactive in 2,000 ms, and panning at the baseline’s frame rate.'
  );
} finally {
  await browser.close();
  rmSync(scratch, {recursive: true});
}
