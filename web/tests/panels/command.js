// gpulap report --html and --open, as a shell sees them.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import {
  existsSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync
} from 'node:fs';
import {dirname} from 'node:path';
import {test} from 'node:test';
import {block} from '../manual.js';
import {dataOf, gpulap, makePage, text} from './common.js';
import {steady} from './recordings.js';

const page = text(makePage('gpulap', steady));
mkdirSync('temporary');

// No test may start the user's browser.
const run = (args, {BROWSER = 'false', ...options} = {}) =>
  spawnSync(gpulap, ['report', ...args], {
    encoding: 'utf8',
    env: {...process.env, BROWSER, TMPDIR: 'temporary'},
    ...options
  });

function refused(status, pattern, ...args) {
  const result = run(args);
  assert.match(result.stderr, pattern);
  assert.deepEqual([result.status, result.stdout], [status, '']);
}

test('the page is the same from a pipe, to a pipe, and however the recording was saved', () => {
  const pretty = `\uFEFF${JSON.stringify(JSON.parse(text('gpulap.json')), null, 2).replaceAll('\n', '\r\n')}`;
  assert.ok(run(['--html', '-']).stdout === page);
  assert.ok(run(['--html', '-', '-'], {input: pretty}).stdout === page);
});

test('the page holds the licences of its libraries', () => {
  for (const holder of ['Google LLC', 'Leon Sorokin', 'Chris Pettitt'])
    assert.ok(page.includes(holder), holder);
});

test('a recording that was cut short gives its whole frames', () => {
  writeFileSync('cut.json', text('gpulap.json').slice(0, 20_000));
  const {parts, timelines} = dataOf(makePage('cut'));
  assert.equal(parts[0].complete, false);
  assert.ok(parts[0].frames.seen > 0);
  assert.equal(timelines[0].frames.length, parts[0].frames.seen);
});

test('bad usage is refused', () => {
  refused(2, /choose one of/, '--html', 'a.html', '--json');
  refused(2, /choose one of/, '--open', '--csv');
  refused(2, /--html/, '--html');
  refused(2, /needs the name of a file/, '--html', '--open');
  refused(2, /needs the name of a file/, '--html', '-', '--open');
  refused(2, /needs the name of a file/, '--html=');
});

test('nothing is lost to a failure', () => {
  const before = readdirSync('.').length;
  const recording = text('gpulap.json');
  refused(1, /cannot read absent.json/, 'absent.json', '--html', 'gpulap.html');
  refused(1, /it is a web page/, 'gpulap.html', '--html', 'new.html');
  refused(1, /cannot write no\/such.html/, '--html', 'no/such.html');
  refused(1, /not a regular file/, '--html', 'temporary');
  refused(1, /looks like a recording/, '--html', 'fence.json');
  linkSync('gpulap.json', 'alias');
  refused(1, /looks like a recording/, '--html', 'alias');
  assert.ok(text('gpulap.html') === page && text('gpulap.json') === recording);
  assert.equal(readdirSync('.').length, before + 1);
  assert.equal(
    run(['--html', '-'], {stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe']}).status,
    1
  );
});

/** The path that `start` has a browser open. */
async function openedBy(start) {
  writeFileSync(
    'browser',
    '#!/bin/sh\nprintf %s "$1" >opened.partial && mv opened.partial opened\n',
    {mode: 0o755}
  );
  assert.equal(start({BROWSER: './browser'}).status, 0);
  while (!existsSync('opened')) await new Promise(resolve => setTimeout(resolve, 20));
  const path = text('opened');
  rmSync('opened');
  return path;
}

const opened = (...args) => openedBy(options => run(['--open', ...args], options));

test("the manual's commands open the page, and write it", async () => {
  const env = {...process.env, PATH: `${dirname(gpulap)}:${process.env.PATH}`, TMPDIR: 'temporary'};
  const shown = await openedBy(browser =>
    spawnSync('bash', ['-ec', block('panels.sh.1')], {env: {...env, ...browser}})
  );
  assert.ok(text(shown) === page && text('report.html') === page);
});

test('--open hands the browser the whole path, as one argument', async () => {
  assert.equal(await opened('--html', 'a $(b) c.html'), realpathSync('a $(b) c.html'));
  const temporary = await opened();
  assert.match(temporary, /^\/.*\/temporary\/gpulap-\w+\.html$/);
  assert.ok(text(temporary) === page);
});

test('--open says where the page is when there is no browser', () => {
  const {status, stderr} = run(['--open', '--html', 'kept.html'], {BROWSER: './absent'});
  assert.match(stderr, /could not open the page .* It is at .*kept\.html/);
  assert.ok(status === 1 && text('kept.html') === page);
});
