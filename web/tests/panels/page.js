// What holds for all the panels: odd input, accessibility, themes and narrow places.
import assert from 'node:assert/strict';
import {writeFileSync} from 'node:fs';
import axe from 'axe-core';
import {buildSync} from 'esbuild';
import {fileURLToPath} from 'node:url';
import {bundlePage} from '../../panels/build.js';
import {makeEnginePage, makePage, text} from './common.js';
import {feed, hostPage, openTab, pageTest, row, settle, shows, tile} from './pages.js';
import {diamond, graphPart} from './recordings.js';

const source = fileURLToPath(new URL('../../panels/fill-page.ts', import.meta.url));
buildSync({entryPoints: [source], outfile: 'fill-page.mjs', absWorkingDir: process.cwd()});
const {fillPage} = await import(`${process.cwd()}/fill-page.mjs`);
writeFileSync('filled.html', await fillPage(bundlePage(), text('nodes.run')));

const tabs = ['Overview', 'GPU Graph', 'GPU Trace'];

async function onEachTab(page, check) {
  for (const tab of tabs) {
    await openTab(page, tab);
    const selectable = page.locator('tbody tr:visible', {has: page.locator('.arrow')});
    if (await selectable.count()) await selectable.last().click();
    await settle(page);
    await check(tab);
  }
  await openTab(page, 'Overview');
  const passes = page.locator('.answer .opens');
  if (!(await passes.count())) return;
  await passes.first().click();
  await page.getByRole('button', {name: 'Back'}).waitFor();
  await settle(page);
  await check('a pass');
}

const widthsOf = page => page.evaluate(() => [document.documentElement.scrollWidth, innerWidth]);

const labels = [
  '</script><script>window.hit = 1</script>',
  '<img src=x onerror="window.hit = 1">',
  '"\'`${window.hit = 1}\\ <!-- {{script}} $&',
  '__proto__',
  'constructor',
  '漢字 🙂',
  'W'.repeat(240),
  'a\u202Eb\n\u001b[31m',
  ''
];
const hostile = {
  ...graphPart(
    labels[0],
    labels.map((id, index) => ({id, after: index ? [index - 1] : []})),
    index => 1e5 * (index + 1)
  ),
  device: labels[1],
  program: labels[0]
};
const hostilePage = makePage('hostile', hostile);

pageTest('labels stay text', hostilePage, async page => {
  await onEachTab(page, async tab => {
    assert.equal(await page.locator('img, gpulap-panels script').count(), 0);
    assert.deepEqual(await widthsOf(page), [1280, 1280]);
    if (!tab.startsWith('GPU')) return;
    const shown = await page.locator('.listing:visible tbody .label').allTextContents();
    for (const label of [...labels.slice(0, 7), 'a\\u202eb\\u000a\\u001b[31m'])
      assert.ok(shown.includes(label), label);
  });
  assert.equal(await page.title(), `${labels[0]} · ${labels[1]} · gpulap report`);
  assert.equal(await page.evaluate(() => window.hit), undefined);
});

const enginePage = makeEnginePage('engine', 'engine({})');
for (const file of [hostilePage, enginePage, makePage('coarse'), makePage('fence')])
  pageTest(
    `nothing spills out of a side panel: ${file}`,
    file,
    page => onEachTab(page, async tab => assert.deepEqual(await widthsOf(page), [320, 320], tab)),
    {viewport: {width: 320, height: 800}}
  );

const emptyPage = makePage('empty', {frames: 0});

pageTest('an empty recording says so in each panel', emptyPage, async page => {
  const sentences = [
    'This recording holds no frames',
    'There are no passes',
    'There are no frames to trace'
  ];
  await onEachTab(page, tab => page.getByText(sentences[tabs.indexOf(tab)]).filter({visible: true}).waitFor());
});

const diamondPage = makePage('diamond', diamond);
for (const [file, colorScheme, width] of [
  [diamondPage, 'light', 1280],
  [diamondPage, 'dark', 1280],
  [makePage('nodes'), 'light', 360],
  [makePage('sampled'), 'dark', 360],
  [enginePage, 'dark', 1280],
  [emptyPage, 'light', 800]
])
  pageTest(
    `axe finds no fault: ${file}, ${colorScheme}, ${width} pixels`,
    file,
    async page => {
      await page.evaluate(axe.source);
      await onEachTab(page, async tab => {
        const {violations, passes} = await page.evaluate(() => window.axe.run());
        const faults = violations.flatMap(({id, nodes}) =>
          nodes.map(node => `${id}: ${node.target} ${node.failureSummary}`)
        );
        assert.deepEqual(faults, [], tab);
        assert.ok(passes.some(({id}) => id === 'color-contrast'));
      });
    },
    {colorScheme, viewport: {width, height: 1000}}
  );

pageTest('arrows change tabs, and the theme changes what is painted', diamondPage, async page => {
  await tile(page, 'Maximum FPS').waitFor();
  for (const key of ['Tab', 'ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
  await shows(page.getByRole('tab', {selected: true}), /GPU Trace/);
  const painted = async () => {
    await settle(page);
    return page
      .locator('canvas:visible')
      .first()
      .evaluate(canvas => canvas.toDataURL());
  };
  const light = await painted();
  await page.getByRole('button', {name: 'Switch between light and dark'}).click();
  assert.ok((await painted()) !== light);
  await page.getByRole('button', {name: 'Switch between light and dark'}).click();
  assert.ok((await painted()) === light);
});

const early =
  '<gpulap-panels></gpulap-panels><script>window.panel = document.body.firstElementChild; panel.data = ';
pageTest(
  'data may come before the element is defined, and other JSON is refused',
  hostPage('early', `${early}${text('nodes.early')}</script>`),
  async page => {
    await shows(tile(page, 'Frames timed'), /12 of 12/);
    await assert.rejects(feed(page, 'nodes.json'), /a panel takes what gpulap_panel_data/);
    await page.evaluate(() => window.panel.remove());
    await settle(page);
    await page.evaluate(() => document.body.append(window.panel));
    await shows(tile(page, 'Frames timed'), /12 of 12/);
    await page.locator('canvas').first().waitFor();
  }
);

writeFileSync('damaged.html', text(diamondPage).replace(/(application\/gzip">.{40}).{40}/, '$1'));
pageTest('a damaged page says so', 'damaged.html', page =>
  shows(page.locator('main'), /This report is damaged/)
);

pageTest('the page can be made without the command', 'filled.html', async page => {
  await openTab(page, 'GPU Graph');
  await shows(row(page, 'B'), /skipped in 30 of 60/);
});
