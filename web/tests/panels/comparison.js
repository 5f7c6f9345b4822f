// The page of `gpulap compare --html` and `gpulap bench --html`.
import assert from 'node:assert/strict';
import {renameSync} from 'node:fs';
import {test} from 'node:test';
import axe from 'axe-core';
import {dataOf} from './common.js';
import {baseline, comparisonPage, editSweepPage, engineSides, side} from './comparisons.js';
import {card, pageTest, row, settle, shows, tile} from './pages.js';

const sides = engineSides();
const engine = comparisonPage('engine', '--fail-above', '5%', ...sides);
const laptop = {viewport: {width: 1280, height: 800}};

const verdict = page => page.getByRole('region', {name: 'Verdict'});
const opened = page => page.locator('.opened h2');
const open = (page, name) => page.getByRole('button', {name, exact: true}).click();
const names = page => page.locator('.passes tbody button .label').allInnerTexts();
const lines = (page, kind) => page.locator(`.line.${kind} code`).allTextContents();
const sourcesIn = file => dataOf(file).shaders.map(({source}) => source);

pageTest(
  'the gate, the verdict and the pass that tripled are on the first screen',
  engine,
  async page => {
    await shows(page.locator('.gate'), /^Gate failed: bloom \/ blur is over 5% slower/);
    await shows(verdict(page), /^slower bloom \/ blur got slower: from 1.00 ms to 3.00 ms per frame/);
    await shows(verdict(page), /old old-5 new new-5 on Made-up GPU.* 18.9 ms → 19.7 ms \+80\d µs \(\+4.2%\)/);
    assert.deepEqual((await names(page)).slice(0, 5), ['blur', 'bloom', 'sort', 'fog', 'rain']);
    await shows(row(page, 'blur'), /in bloom.* 1.00 ms 3.00 ms \+2.00 ms \+200% .* slower gate failed/);
    await shows(row(page, 'sort'), /2.00 ms 1.00 ms −1.00 ms −50.0% .* faster/);
    await shows(row(page, 'fog'), /300 µs — −300 µs .*removed/);
    await shows(row(page, 'rain'), /— 100 µs \+100 µs .*added/);
    assert.ok((await row(page, 'rain').boundingBox()).y < 700);
    await shows(card(page, 'Exact counts'), /Change Workgroups in total 36,000 35,400 fewer .* same/);
    await shows(card(page, 'Notes'), /The sides ran at different times/);
  },
  laptop
);

const single = engineSides(1);
pageTest('passes that did not change are quiet', comparisonPage('single', ...single), async page => {
  await shows(row(page, 'calm 3'), /^calm 3 run-to-run noise is unknown .* inconclusive$/);
  assert.deepEqual(await page.locator('.passes .badge').allInnerTexts(), [
    'slower',
    'slower',
    'faster',
    'removed',
    'added'
  ]);
  const colour = locator => locator.evaluate(element => getComputedStyle(element).color);
  assert.equal(await colour(row(page, 'calm 3')), await colour(page.locator('.tally')));
  await open(page, 'calm 3');
  await shows(page.locator('.opened'), /inconclusive Run-to-run noise is unknown/);
  await shows(card(page, 'Shaders'), /Both sides ran the same shaders/);
});

pageTest('a whisker fits, and a time stays with its unit', comparisonPage('wide', '--allow', '20%', ...single), async page => {
  await shows(page.locator('.note').last(), /With 99% confidence, every true change is inside its interval/);
  assert.equal(await page.locator('.meter :is(.open-start, .open-end)').count(), 0);
  assert.deepEqual(await verdict(page).locator('h2 .amount').allInnerTexts(), ['1.00 ms', '3.00 ms']);
});

// Each side's two runs are too far apart for any interval.
const grids = [100, 400].map(workgroups => {
  const [quick, slow] = [1e6, 9e6].map(ns => side(`grid-${workgroups}-${ns}`, [{name: 'sum', ns, workgroups}]));
  renameSync(`${slow}/0.json`, `${quick}/1.json`);
  return quick;
});
const counted = comparisonPage('counted', '--fail-on-more', 'all', ...grids);
pageTest('a gate on counts leads with the counts', counted, async page => {
  await shows(verdict(page), /^more Workgroups rose from 2400 to 9600/);
  await shows(card(page, 'Exact counts'), /Change Workgroups in total/);
  const [counts, passes] = [card(page, 'Exact counts'), page.locator('.passes')];
  assert.ok((await counts.boundingBox()).y < (await passes.boundingBox()).y);
  assert.doesNotMatch(await page.locator('.panel').innerText(), /confidence|The intervals/);
});

const namesakes = ['main', 'branch'].map(name => baseline(name, [{label: 'app', ns: 1e6}]));
pageTest('a baseline with the same label says what it is', comparisonPage('namesakes', ...namesakes), page =>
  shows(verdict(page), /old app \(baseline\) new app/)
);

pageTest('a pass opens old against new', engine, async page => {
  await open(page, 'blur');
  await shows(tile(page, 'Change'), /\+2.00 ms \(\+200%\) 99% interval: \+19\d% to \+20\d%/);
  await shows(card(page, 'What it ran'), /Workgroup size 64x1x1 128x1x1 .*Invocations per call 6,400 9,600/);
  // Each side's frames and runs lie where the axis has their time.
  const axis = await page.locator('.axis > div').boundingBox();
  const ends = (await page.locator('.axis > div > span').allInnerTexts()).map(parseFloat);
  for (const [name, ms] of [['old', 1], ['new', 3]]) {
    const marks = await page.locator(`.${name} .heights > [title], .${name} .runs i`).all();
    assert.ok(marks.length > 5);
    for (const {x} of await Promise.all(marks.map(mark => mark.boundingBox())))
      assert.ok(Math.abs(ends[0] + ((ends[2] - ends[0]) * (x - axis.x)) / axis.width - ms) < 0.07);
  }

  assert.deepEqual(await lines(page, 'removed'), ['  let taps = 5; // wide']);
  assert.deepEqual(await lines(page, 'added'), ['  let taps = 15; // wide']);
  await shows(page.locator('.added .token.keyword'), /^let$/);
  assert.equal(await page.locator('.added .marked').getAttribute('data-text'), '15');
  assert.equal(await page.locator('.added .gutter').last().getAttribute('data-number'), '42');
  assert.equal(await page.locator('.line').count(), 6);
  await open(page, 'Show 38 unchanged lines');
  await shows(page.locator('.line').first(), /const pad0 = 0;/);

  await open(page, 'Next');
  await open(page, 'Next');
  await shows(card(page, 'Shaders'), /overrides of sort \(compute\) went from n=4 to n=8/);
  await open(page, 'Next');
  await shows(page.locator('.opened'), /^fog removed/);
  assert.deepEqual(await page.locator('.half b').allInnerTexts(), ['old']);
});

pageTest('the keyboard opens a pass, and the address keeps it', engine, async page => {
  const focused = page.locator(':focus').last();
  await verdict(page).waitFor();
  while (!(await page.locator('.passes tbody :focus').count())) await page.keyboard.press('Tab');
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await shows(page.locator('.opened h2:focus'), /^sort$/);
  await page.keyboard.press('Escape');
  await shows(page.locator('tbody :focus'), /^sort$/);
  await page.keyboard.press('Home');
  await shows(focused, /^blur$/);
  await page.keyboard.press('Enter');
  await page.waitForURL(/#pass=bloom\/blur$/);
  await page.reload();
  await shows(opened(page), /^blur$/);
  assert.equal(await page.title(), 'blur · new-5 · gpulap comparison');
  await page.goBack();
  await verdict(page).waitFor();
  await page.goBack();
  await shows(opened(page), /^sort$/);
  await page.goto(`${page.url()}-that-is-gone&comparison=9`);
  await open(page, 'GPU time per frame');
  await shows(opened(page), /The whole frame/);
  await card(page, 'Exact counts').waitFor();
});

test('a page holds only the source that it shows a difference in', () => {
  assert.deepEqual(sourcesIn(engine).map(source => /taps = \d+/.exec(source)?.[0]), ['taps = 5', 'taps = 15']);
});

const edit = (name, pipelines, options) => side(name, [{name: 'churn', ns: 1e6, pipelines}], options);
const [first, second] = ['first', 'second'].map(name => edit(name, [{label: 'a', code: `// ${name}`}]));
const modules = ['03022307', '03022308'].map(code => edit(code, [{code, type: 'spirv-hex'}]));
const rebuilt = ['O0', 'O2'].map(module => edit(module, [{module, code: '// alike', type: 'glsl'}]));
const bare = edit('bare', [{label: 'a', code: '// other'}], {hasSource: false});
const saved = baseline('saved', [{label: 'app', ns: 1e6}]);

test('a page with no difference to show says why', () => {
  for (const [why, ...args] of [
    [/the new recording lacks the source/, first, bare],
    [/the old recording lacks the source/, bare, second],
    [/a SPIR-V module has no source/, ...modules],
    [/both modules hold the same source/, ...rebuilt]
  ]) {
    const {views, shaders} = dataOf(comparisonPage('why', ...args));
    assert.match(views[0].rows[1].stage_changes[0].why_no_diff, why);
    assert.deepEqual(shaders, []);
  }
});

const declined = comparisonPage('declined', '--no-source', first, second);
pageTest('--no-source leaves the difference out', declined, async page => {
  assert.deepEqual(sourcesIn(declined), []);
  await open(page, 'churn');
  await shows(card(page, 'Shaders'), /no difference, because --no-source left the source out/);
});

const material = (label, code) => ({label, code: `// ${label} ${code}`});
const materials = comparisonPage(
  'materials',
  edit('few', ['wood', 'iron', 'sand', 'kept'].map(name => material(name, name === 'kept' || 1))),
  edit('many', ['moss', 'sand', 'kept', 'iron', 'wood'].map(name => material(name, name === 'kept' || 2)))
);
pageTest("each of a pass's shaders is set against its former self", materials, async page => {
  await open(page, 'churn');
  await shows(card(page, 'Shaders'), /Only the new side runs moss/);
  await page.getByText('wood (compute)').click();
  await page.getByText('// wood 2').waitFor();
  assert.deepEqual(await lines(page, 'removed'), ['// sand 1', '// iron 1', '// wood 1']);
  assert.deepEqual(await lines(page, 'added'), ['// sand 2', '// iron 2', '// wood 2']);
  assert.ok(!sourcesIn(materials).some(source => /moss|kept/.test(source)));
});

const rewritten = ['a', 'b'].map(name => {
  const body = Array.from({length: 50_000}, (_, line) => `let ${name}${line} = 1;`);
  return edit(`all-${name}`, [{label: 'big', code: ['// top', ...body].join('\n')}]);
});
pageTest('the search for a difference is bounded', comparisonPage('big', ...rewritten), async page => {
  await open(page, 'churn');
  await page.getByText('differ too much to be matched line by line').waitFor();
  await shows(page.locator('.line').first(), /^\/\/ top$/);
  assert.equal(await page.locator('.line').count(), 600);
  await open(page, 'Show more of the difference');
  await page.getByText('let a1000 = 1;').waitFor();
});

const alone = comparisonPage('alone', saved);
pageTest('one command alone has times and no verdict', alone, async page => {
  await shows(verdict(page), /^GPU time is 1.00 ms per frame/);
  await shows(row(page, 'churn'), /^churn 1.00 ms \d+ µs to 1.0\d ms$/);
  await open(page, 'churn');
  await shows(tile(page, 'Time'), /1.00 ms per frame; 99% interval/);
  assert.equal(await page.locator('.runs i').count(), 6);
});

const commands = [1e6, 5e5, 2e6].map((ns, index) => ({label: `app ${'abc'[index]}`, ns}));
const several = comparisonPage('several', '--fail-above', '5%', baseline('several', commands));
pageTest('of several comparisons, the one that fails the gate is shown first', several, async page => {
  await shows(card(page, 'Comparisons'), /app a → app b .* faster app a → app c .* gate failed/);
  await shows(row(page, 'churn'), /\+100%/);
  await page.getByRole('button', {name: 'app a → app b'}).click();
  await open(page, 'churn');
  await page.waitForURL(/#comparison=1&pass=churn$/);
  await page.reload();
  await shows(tile(page, 'Change'), /−500 µs \(−50.0%\)/);
  await shows(card(page, 'Shaders'), /no difference, because a baseline holds only hashes/);
});

const values = [2e6, 1.001e6, 1e6, 3e6].map((ns, index) => {
  const size = 32 << index;
  return {label: `app ${size}`, setting: `size=${size}`, ns, spread: 0.01};
});
const sweep = comparisonPage('sweep', baseline('sweep', values));
pageTest('a sweep leads with its ranking', sweep, async page => {
  await shows(page.locator('h2').first(), /^size=128 has the lowest time.* size=64 .*too close to call/);
  const shown = await card(page, 'Ranking').locator('tbody tr').allInnerTexts();
  const expected = [
    /^size=128 1.01 ms — — 6 best$/,
    /^size=64 .* \+0.10% −\d.*% to \+\d.*% 6 tied$/,
    /^size=32 2.02 ms \+100% \+\d+.*% to \+1\d\d% 6 slower$/,
    /^size=256 .* slower$/
  ];
  expected.forEach((pattern, at) => assert.match(shown[at].replace(/\s+/g, ' ').trim(), pattern));
  await shows(verdict(page), /old app 32 new app 128/);
});

const edited = editSweepPage();
pageTest('a bench of an edit shows its output, its difference and what failed', edited, async page => {
  await shows(row(page, 'n=oops'), /does not compile.* failed$/);
  await shows(row(page, 'n=8.0'), /disqualified$/);
  await shows(verdict(page).locator('.badges'), /output differs$/);
  const {summary, differences} = dataOf(edited).output_check;
  assert.equal(await verdict(page).locator('.outputs p').textContent(), summary);
  assert.deepEqual(await verdict(page).locator('li').allTextContents(), [differences[0].text]);
  await open(page, 'spread_down');
  await shows(page.locator('.opened .badges'), /output differs$/);
  await shows(page.locator('.line.removed'), /heat \/ 9.0;$/);
  await shows(page.locator('.line.added'), /heat \/ 8.0;$/);
});

const labels = [
  '</script><script>window.hit = 1</script>',
  '<img src=x onerror="window.hit = 1">',
  '__proto__',
  'frame',
  'a&pass=b#c%',
  'W'.repeat(240),
  'a\u202Eb\n'
];
const hostile = comparisonPage(
  'hostile',
  '--fail-above',
  '5%',
  ...[1, 3].map(scale =>
    side(
      `<img src=${scale}>${'W'.repeat(100)}`,
      labels.map((name, index) => ({
        name,
        ns: (scale * 1e6) / (index + 1),
        pipelines: [{label: name, code: `${labels.join('\n')} ${scale}`, overrides: name + scale}]
      }))
    )
  )
);
const widthOf = page => page.evaluate(() => document.documentElement.scrollWidth);
const narrow = {viewport: {width: 320, height: 800}};

pageTest(
  "users' text stays text, and within 320 pixels",
  hostile,
  async page => {
    const shown = [...labels.slice(0, -1), 'a\\u202eb\\u000a'];
    await verdict(page).waitFor();
    assert.deepEqual(await page.locator('.passes tbody button .label').allTextContents(), shown);
    assert.equal(await widthOf(page), 320);
    await page.locator('.passes tbody button').first().click();
    for (const name of shown) {
      if (name.length < 20) await page.reload();
      await page.locator('.line').first().waitFor();
      assert.equal(await opened(page).textContent(), name);
      assert.equal(await page.locator('img, gpulap-comparison script').count(), 0);
      assert.equal(await widthOf(page), 320);
      if (name !== shown.at(-1)) await open(page, 'Next');
    }
    assert.equal(await page.evaluate(() => window.hit), undefined);
  },
  narrow
);

/** Nothing needs scrolling sideways, and axe finds no fault. */
async function checkScreen(page) {
  await settle(page);
  assert.equal(await widthOf(page), page.viewportSize().width);
  for (const table of await page.locator('.scroller').all())
    assert.ok(await table.evaluate(({scrollWidth, clientWidth}) => scrollWidth <= clientWidth));
  const {violations, passes} = await page.evaluate(() => window.axe.run());
  const faults = violations.flatMap(({id, nodes}) =>
    nodes.map(node => `${id}: ${node.target} ${node.failureSummary}`)
  );
  assert.deepEqual(faults, []);
  assert.ok(passes.some(({id}) => id === 'color-contrast'));
}

for (const [file, colorScheme, width] of [
  [engine, 'light', 1280],
  [engine, 'dark', 320],
  [sweep, 'dark', 700],
  [edited, 'light', 320]
])
  pageTest(
    `each screen is usable: ${file}, ${colorScheme}, ${width} pixels`,
    file,
    async page => {
      await verdict(page).waitFor();
      await page.evaluate(axe.source);
      await checkScreen(page);
      await page.locator('.passes tbody button').first().click();
      await checkScreen(page);
    },
    {colorScheme, viewport: {width, height: 1000}}
  );

pageTest('the theme can be switched', engine, async page => {
  const background = () => verdict(page).evaluate(each => getComputedStyle(each).backgroundColor);
  assert.equal(await background(), 'rgb(255, 255, 255)');
  await open(page, 'Switch between light and dark');
  assert.notEqual(await background(), 'rgb(255, 255, 255)');
});
