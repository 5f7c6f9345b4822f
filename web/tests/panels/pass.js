// The view of one pass, and the ways that lead to it.
import assert from 'node:assert/strict';
import {writeFileSync} from 'node:fs';
import {makeEnginePage, makePage, text} from './common.js';
import {card, feed, hostPage, openTab, pageTest, row, settle, shows, tile} from './pages.js';
import {diamond, varied} from './recordings.js';

const variedPage = makePage('varied', varied);
const enginePage = makeEnginePage('engine', 'engine({})');

const title = page => page.locator('gpulap-pass .title');
const chart = page => page.getByRole('slider', {name: 'time over the run'});
const link = (within, name) => within.getByRole('button', {name, exact: true}).first();

async function open(page, name) {
  await link(card(page, 'Where GPU time goes'), name).click();
  await chart(page).waitFor();
  await settle(page);
}

/** Follows the link, and comes back. */
async function leadsTo(page, follow, pattern) {
  await follow();
  await shows(title(page), pattern);
  await page.getByRole('button', {name: 'Back'}).click();
  await title(page).waitFor({state: 'detached'});
}

/** For each of 120 frames, how high the chart's line reaches there: from 0 to 1, or null for none. */
const heights = page =>
  page.locator('gpulap-pass .u-over').evaluate(plot => {
    const canvas = plot.parentElement.querySelector('canvas');
    const {offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height} = plot;
    return Array.from({length: 120}, (_, frame) => {
      const x = Math.round(left + (width * frame) / 119);
      const {data} = canvas.getContext('2d').getImageData(x, top, 1, height + 2);
      for (let y = 0; y < height + 2; y++)
        if (data[4 * y + 3] > 100 && data[4 * y + 2] - data[4 * y] > 80) return 1 - y / height;
      return null;
    });
  });

const jumps = all => all.filter((height, at) => Math.abs(height - all[at + 1]) > 0.4).length;

pageTest('a step looks different from a flicker', variedPage, async page => {
  const sparkline = name => row(page, name).locator('.sparkline path').getAttribute('d');
  const sparkHeights = async name => (await sparkline(name)).match(/(?<=V)[\d.]+/g).map(y => y / 20);
  assert.deepEqual([jumps(await sparkHeights('steps')), jumps(await sparkHeights('flickers')) > 20], [1, true]);
  await open(page, 'steps');
  const steps = await heights(page);
  assert.ok(steps.slice(1, 59).every(height => height > 0.05 && height < 0.15), steps.join());
  assert.ok(steps.slice(61, 119).every(height => height > 0.85), steps.join());
  await page.keyboard.press('Escape');
  await open(page, 'flickers');
  assert.ok(jumps(await heights(page)) > 20);
});

pageTest('a frame with no time for the pass is not drawn as zero', variedPage, async page => {
  await open(page, 'sometimes');
  const drawn = (await heights(page)).flatMap((height, frame) => (height === null ? [] : frame));
  assert.deepEqual(drawn, [...Array.from({length: 20}, (_, at) => 30 + at), 100]);
  await shows(tile(page, 'Calls'), /21 not in every frame/);
  await chart(page).press('Home');
  await shows(page.locator('.tip'), /^Frame 0 no call in this frame$/);
  await page.keyboard.press('Escape');
  await open(page, 'holed');
  assert.deepEqual((await heights(page)).slice(10, 15), Array(5).fill(null));
  await shows(card(page, 'GPU time over the run'), /× 5 frames with no time/);
});

pageTest('it adds up a frame’s calls, and its slowest frames open', variedPage, async page => {
  await open(page, 'twice');
  await shows(page.locator('gpulap-pass .tiles'), /per frame, p50 70\.0 µs .* per call, p50 30\.0 µs .* 240 2 per frame/);
  assert.match(await card(page, 'GPU time over the run').getByRole('img').getAttribute('aria-label'), /from 70\.0 µs to 5\.03 ms/);
  assert.match(await card(page, 'Time of each call').getByRole('img').getAttribute('aria-label'), /from 30\.0 µs to 40\.0 µs, and 1 call above/);
  await shows(card(page, 'This pass’s slowest frames'), /^This pass’s slowest frames Frame 77 72 times p50 5\.03 ms/);
  await link(card(page, 'This pass’s slowest frames'), 'Frame 77').click();
  assert.equal(await page.getByRole('spinbutton').inputValue(), '77');
});

pageTest('a coarse clock gives ranges and a mean', makePage('coarse'), async page => {
  await open(page, 'A');
  await shows(tile(page, 'GPU time'), /~[12]\d\.\d µs mean .* \(95%/);
  await shows(card(page, 'GPU time over the run'), /the band is each frame’s range/);
  await chart(page).press('Home');
  await shows(page.locator('.tip'), /^Frame 0 ≤ (65\.5|131) µs$/);
});

pageTest('a pass that has no time says why', makePage('nodes'), async page => {
  await card(page, 'Where GPU time goes').getByRole('searchbox').fill('K');
  await row(page, 'K').click();
  await shows(card(page, 'GPU time over the run'), /— the device has no timestamps between passes$/);
});

pageTest('shares, tables, groups and slow frames lead to their pass', variedPage, async page => {
  const blur = page.locator('tbody tr:visible', {hasText: 'light S'});
  await leadsTo(page, () => blur.click(), /^light S › blur$/);
  await leadsTo(page, () => link(card(page, 'Slowest frames'), 'twice').click(), /^twice$/);
  await page.getByRole('button', {name: 'All passes and groups'}).click();
  await link(row(page, 'light C'), 'light C').press('Enter');
  await row(page, 'blur').click();
  await shows(tile(page, 'GPU time'), /p50 3\.00 µs/);
  await link(title(page), 'light C').click();
  await shows(title(page), /^light C$/);
});

const narrow = `recording({passes: [{name: "sky", kind: "group", gpu_ns: 1e5}, dispatch("blur"; 1e5; 0; 999; 64) + {parent: 0},
    {name: "sea", kind: "group", gpu_ns: 4e6}, dispatch("blur"; 4e6; 0; 1; 64) + {parent: 2},
    {name: "physics", kind: "cpu", cpu_ns: (if . == 20 then 5e7 else 1e6 end), reason: "cpu-only"}],
  cpu_ns: (if . == 20 then 65e6 else 16e6 end)}; 40; [{"label": "gauss", x: 64}]; {})`;
pageTest('findings, kernels and hitches lead to their pass', makeEnginePage('narrow', narrow), async page => {
  await leadsTo(page, () => link(card(page, 'Findings'), 'blur').click(), /^sea › blur$/);
  await leadsTo(page, () => card(page, 'By kernel').getByTitle('in sky').click(), /^sky › blur$/);
  await link(card(page, 'By kernel'), 'gauss').click();
  await shows(card(page, 'Findings'), /too few invocations to fill a GPU/);
  await shows(card(page, 'Passes that run gauss'), /blur in sea .* blur in sky/);
  await page.keyboard.press('Escape');
  await card(page, 'Slowest frames').getByRole('button', {name: 'physics'}).click();
  await shows(card(page, 'This pass’s slowest frames'), /Frame 20 50 times p50 50\.0 ms/);
  await card(page, 'CPU time over the run').waitFor();
});

pageTest('a graph’s nodes lead to their passes', makePage('diamond', diamond), async page => {
  await openTab(page, 'GPU Graph');
  const node = name => page.locator('.node', {hasText: name});
  await leadsTo(page, () => row(page, 'left').locator('.arrow').click(), /^diamond › left$/);
  await leadsTo(page, () => link(row(page, 'right'), 'right').press('Enter'), /› right$/);
  await leadsTo(page, () => node('merge').dblclick(), /› merge$/);
  await leadsTo(page, () => node('draw').press('Enter'), /› draw$/);
  await leadsTo(page, () => link(card(page, 'draw'), 'Its time over the run').click(), /› draw$/);
});

pageTest('it shows what the pass ran, and its source as text', enginePage, async page => {
  await open(page, 'copy');
  await shows(card(page, 'What it ran'), /Invocations 8,000,000 .* 500 ps .* 100 GB\/s, 50\.0% of copy bandwidth, if each bound byte is read or written once .* workgroups of 256×1×1/);
  const source = page.locator('gpulap-source pre');
  assert.equal(await source.textContent(), '// </pre><b>secret</b> \\u001b[2J\n\tfn main() {}\n');
  const colours = await Promise.all(
    [source, ...['// </pre>', 'fn', 'main'].map(word => source.locator('.token', {hasText: word}))].map(
      part => part.evaluate(element => getComputedStyle(element).color)
    )
  );
  assert.equal(new Set(colours).size, 4);
  await page.keyboard.press('Escape');
  await open(page, 'bloomMerge');
  await shows(card(page, 'What it ran'), /Triangles 1,200 .* color, rgba8unorm, 1000×500, 4 samples Time per pixel 4 ns/);
});

const bare = 'recording({passes: [dispatch("left"; 1e6; 0; 100; 64) | del(.runs) + {setup: 0}]}; 4; []; {})';
pageTest('a pass with no known pipeline says so', makeEnginePage('bare', bare), async page => {
  await open(page, 'left');
  await shows(card(page, 'What it ran'), /pipelines and shaders were not recorded/);
});

// 100,000 lines, with a comment across the first hundreds, and a number of a million digits.
const huge = `/*\n${'let hidden = 1;\n'.repeat(250)}*/\n${'7'.repeat(1e6)}\n${'let x = 1.5;\n'.repeat(99_747)}`;
writeFileSync('huge.json', text('engine.json').replace(/"\/\/ <\/pre>.*?"/, JSON.stringify(huge)));
pageTest('a huge shader comes a page at a time', makePage('huge'), async page => {
  await open(page, 'copy');
  const lines = page.locator('gpulap-source .line');
  assert.equal(await lines.count(), 1500);
  assert.equal(await lines.nth(220).locator('.comment').textContent(), 'let hidden = 1;');
  assert.match(await lines.nth(252).textContent(), /^7{20000} … and 980,000 more characters/);
  assert.equal(await lines.nth(1400).locator('.keyword').textContent(), 'let');
  await page.getByRole('button', {name: 'Show more (98,500 lines left)'}).click();
  await lines.nth(2999).waitFor({state: 'attached'});
});

const prismUser = `<gpulap-overview></gpulap-overview><code class="language-c">int x;</code>
  <script>window.Prism = 'the host’s own'</script>`;
pageTest('in a page of its own it follows live data', hostPage('alone', prismUser), async page => {
  await feed(page, 'nodes.early');
  await link(row(page, 'A'), 'A').press('Enter');
  await shows(card(page, 'This pass’s slowest frames'), /Frame 7 5\.00 times p50 5\.00 ms/);
  await feed(page, 'nodes.live');
  await shows(card(page, 'This pass’s slowest frames'), /^This pass’s slowest frames Frame 40 /);
  await feed(page, 'crowded.live');
  await page.getByText('This pass has not run in the latest frames').waitFor();
  await page.keyboard.press('Escape');
  await card(page, 'Where GPU time goes').waitFor();
  assert.deepEqual(
    await page.evaluate(() => [window.Prism, document.querySelector('code').innerHTML]),
    ['the host’s own', 'int x;']
  );
});
