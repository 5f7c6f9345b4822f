import assert from 'node:assert/strict';
import {makeEnginePage, makePage} from './common.js';
import {card, feed, hostPage, openTab, pageTest, row, settle, shows, tile} from './pages.js';
import {diamond, steady, tree, varied} from './recordings.js';

const graphTest = (name, file, body) =>
  pageTest(name, file, async page => {
    await openTab(page, 'GPU Graph');
    await body(page);
  });

const diamondPage = makePage('diamond', diamond);
const names = async page =>
  (await page.locator('.listing:visible').first().locator('tbody .name > .label').allInnerTexts()).join(' ');
const box = (page, name) => page.locator('.node', {hasText: name});
const lifetime = (page, name) => page.getByRole('button', {name: `${name} out:`});

graphTest('it gives the times, counts, memory and counters', diamondPage, async page => {
  await shows(
    page.locator('.tiles:visible'),
    /GPU time, p50 3\.35 ms .* CPU encoding, p50 6\.00 µs .* Encodings 12 .* GPU samples 12 0 failures Nodes 5 .* 3\.00 MB 5\.00 MB logical, 40\.0% reuse/
  );
  await shows(card(page, 'Memory'), /Logical 5\.00 MB 5 transients .* Never allocated: 2\.00 MB in 2 transients/);
  await shows(row(page, 'left'), /^left compute 900 µs 900 µs 800 ns 800 ns$/);
  await shows(row(page, 'matches'), /^matches 111 105 111$/);
  await shows(card(page, 'Whole graph'), /Workgroups 4,096/);
});

graphTest(
  'nodes come in schedule order, and can be sorted and searched',
  diamondPage,
  async page => {
    for (const order of [
      'cull left right merge draw',
      'draw left right cull merge',
      'merge cull right left draw',
      'cull left right merge draw'
    ]) {
      await settle(page);
      assert.equal(await names(page), order);
      await page.getByRole('button', {name: 'GPU p50'}).click();
    }
    await page.getByRole('searchbox').fill('R');
    assert.equal(await names(page), 'draw right merge');
    await page.getByRole('searchbox').fill('(');
    await shows(card(page, 'Nodes'), /0 of 5 .* No nodes match/);
  }
);

graphTest('dependencies are drawn in order, and coloured by cost', diamondPage, async page => {
  const [cull, left, right, merge] = await Promise.all(
    ['cull', 'left', 'right', 'merge'].map(name => box(page, name).boundingBox())
  );
  assert.ok(cull.y < left.y && left.y === right.y && right.y < merge.y);
  assert.equal(await page.locator('.edge').count(), 5);
  const colour = name => box(page, name).evaluate(node => getComputedStyle(node).backgroundColor);
  assert.notEqual(await colour('draw'), await colour('merge'));
  await box(page, 'right').focus();
  await page.keyboard.press('ArrowDown');
  await shows(
    card(page, 'merge'),
    /left out: storage read, 1\.00 MB .* Follows left: read after write of left out/
  );
  await shows(page.locator('tr.selected'), /^merge/);
});

graphTest(
  'transients that share storage share a row, one after another',
  diamondPage,
  async page => {
    const [cull, left, merge] = await Promise.all(
      ['cull', 'left', 'merge'].map(name => lifetime(page, name).boundingBox())
    );
    assert.ok(cull.y === merge.y && cull.y !== left.y && cull.x + cull.width <= merge.x + 1);
    await lifetime(page, 'left').focus();
    await shows(card(page, 'Memory'), /left out: a buffer of 1\.00 MB, in use from left to merge/);
  }
);

graphTest(
  'a large graph is drawn around the selected node',
  makePage('tree', tree(1000, 3)),
  async page => {
    await shows(card(page, 'Dependencies'), /of 1,000 nodes, around/);
    await page.getByRole('searchbox').fill('node 997');
    await row(page, 'node 997').click();
    await box(page, 'node 996').waitFor();
    await lifetime(page, 'node 997').waitFor();
    await page.getByRole('searchbox').fill('');
    await page.getByRole('button', {name: /^Show [\d,]+ more/}).click();
    assert.equal(await card(page, 'Nodes').locator('tbody tr').count(), 1000);
  }
);

graphTest('with no graph it shows the passes', makePage('steady', steady), async page => {
  await shows(row(page, 'shade'), /^shade render 200 51\.3% 800 µs/);
  assert.equal(await page.getByRole('combobox').count(), 0);
});

const withBuilds = `recording({passes: [dispatch("cull"; 1e6; 0; 99; 64), dispatch("sort"; 2e6; 0; 99; 64),
    {name: "brief", kind: "cpu", cpu_ns: 0, reason: "cpu-only"}],
  builds: (if . == 0 then ["createComputePipeline cull"] else [] end)}; 4; [{"label": "cull", x: 64}];
  {cpu_resolution_ns: 100})`;
graphTest('passes are listed apart from builds', makeEnginePage('builds', withBuilds), async page => {
  await shows(card(page, 'Pipeline and shader builds'), /createComputePipeline cull 1 100 µs/);
  assert.equal(await names(page), 'sort cull');
  await shows(card(page, 'CPU scopes'), /brief no CPU time: it is shorter than one step of the clock 4 — —/);
  await page.getByRole('searchbox').fill('sort');
  await card(page, 'Pipeline and shader builds').waitFor({state: 'detached'});
});

graphTest('a search shows each pass’s group', makePage('varied', varied), async page => {
  await page.getByRole('searchbox').fill('blur');
  await shows(card(page, 'Passes and groups'), /20 of 45 .* blur in light T render .* blur in light A render/);
});

graphTest('a search finds the nodes of other graphs', makePage('graphs'), async page => {
  await shows(row(page, 'B'), /2\.00 ms/);
  await page.getByRole('searchbox').fill('develop s');
  await shows(card(page, 'Found elsewhere'), /S in develop 100 µs/);
  await page.getByRole('searchbox').fill('z');
  await shows(card(page, 'Found elsewhere'), /Z in develop skipped in 12 of 12/);
  await row(page, 'Z').click();
  await shows(page.locator('tr.selected:visible'), /^Z skipped/);
});

graphTest('a selection can be cleared, by pointer or key', diamondPage, async page => {
  await row(page, 'left').click();
  await page.getByRole('button', {name: 'Clear'}).click();
  await card(page, 'Whole graph').waitFor();
  await box(page, 'merge').focus();
  await card(page, 'merge').waitFor();
  await page.keyboard.press('Escape');
  await card(page, 'Whole graph').waitFor();
});

graphTest('skipped and CPU-timed nodes say so', makePage('nodes'), async page => {
  await shows(row(page, 'B'), /skipped in 30 of 60 compute 300 µs/);
  await shows(
    row(page, 'K'),
    /CPU-timed: the device has no timestamps between passes copy — — 10\.0 µs/
  );
});

const alone = hostPage('alone', '<gpulap-graph></gpulap-graph>');

pageTest('it keeps its snapshot and selection while unmounted', alone, async page => {
  await feed(page, 'nodes.early');
  await page.getByRole('button', {name: 'GPU p50'}).click();
  await row(page, 'B').click();
  await page.evaluate(() => window.panel.remove());
  await settle(page);
  await page.evaluate(() => document.body.append(window.panel));
  await shows(tile(page, 'Encodings'), /12/);
  await page.evaluate(() => window.panel.remove());
  await feed(page, 'nodes.live');
  await page.evaluate(() => document.body.append(window.panel));
  await shows(tile(page, 'Encodings'), /60/);
  await shows(page.locator('tr.selected'), /^B /);
  assert.equal(await names(page), 'C A B K');
});

pageTest('new data disturbs neither the choice of graph nor typing', alone, async page => {
  await feed(page, 'nodes.early');
  await page.getByRole('combobox').selectOption('All passes and groups');
  await page.getByRole('searchbox').pressSequentially('ma');
  await feed(page, 'nodes.live');
  await page.keyboard.type('in');
  assert.equal(await page.getByRole('searchbox').inputValue(), 'main');
  await shows(card(page, 'Passes and groups'), /5 of 5 .* main group 20 .* C in main /);
});
