// npx gpulap bench, from the packed tarball.
import assert from 'node:assert/strict';
import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {test} from 'node:test';
import {setTimeout as sleep} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';
import {buildSync} from 'esbuild';
import {COMMAND, inProject, QUIET, start, writeFiles} from './project.js';

const pages = fileURLToPath(new URL('pages', import.meta.url));
const pageWith = code => `<!doctype html><body><script type="module">${code}</script>`;
const withKernel = (code, work = './work.js') =>
  pageWith(`import {animate, makeKernel, requestDevice} from '${work}';
    const kernel = makeKernel(await requestDevice());
    ${code}`);
const fog = options => pageWith(`import {show} from './fog.js'; await show(${options});`);

buildSync({
  entryPoints: [`${pages}/fog.js`],
  bundle: true,
  format: 'esm',
  minify: true,
  outfile: inProject('fog.js')
});
writeFiles({
  'work.js': readFileSync(`${pages}/work.js`),
  'full.html': fog(''),
  'half.html': fog('{resolution: 0.5}'),
  'extra.html': fog('{meshes: 3}'),
  'spin.html': withKernel("animate(Infinity, () => kernel.run({label: 'spin'}));")
});

const gpulap = (command, ...args) => start(COMMAND, [command, ...QUIET, ...args]);
const compare = (...args) => start(COMMAND, ['compare', ...args]);

async function verdicts(expected, ...args) {
  const {status, stdout, stderr} = await gpulap('bench', '--json', ...args);
  assert.equal(status, expected, stderr + stdout);
  return JSON.parse(stdout);
}

const SHORT = ['--skip=2', '--frames=6'];

test('a three.js scene is faster at half its resolution, and an extra mesh fails the count gate', async () => {
  const {status, stdout, stderr} = await start('npx', [
    ...['--no', 'gpulap', 'bench', 'full.html', 'half.html', '--rounds=4', ...SHORT, ...QUIET],
    ...['--html=verdicts.html', '--save=both.json']
  ]);
  assert.equal(status, 0, stderr);
  assert.match(stdout, /4 interleaved rounds[^]*\nframe .* faster/);
  assert.match(readFileSync(inProject('verdicts.html'), 'utf8'), /half\.html/);
  const again = await start(process.env.GPULAP, ['compare', 'both.json']);
  assert.match(again.stdout, /\nframe .* faster/);

  const gate = ['--fail-on-more=all', '--max-time=400', ...SHORT];
  const failed = await gpulap('bench', 'full.html', 'extra.html', ...gate, '--markdown');
  assert.equal(failed.status, 3, failed.stderr);
  assert.match(failed.stderr, /draws/);
});

test('a sweep fills in a query, a script drives each page, and each page is fresh', async () => {
  writeFiles({
    'site/index.html': withKernel(
      `if (localStorage.seen) throw new Error('it was here before');
      localStorage.seen = true;
      const passes = new URLSearchParams(location.search).get('passes').split(' ');
      globalThis.go = () => (passes.forEach(label => kernel.run({label})), kernel.checksum());`,
      '/node_modules/work/index.js'
    ),
    'node_modules/work/index.js': readFileSync(`${pages}/work.js`),
    'go.js': `export default async page => {
      await page.waitForFunction(() => globalThis.go);
      await page.evaluate(() => go());
    }`
  });
  const sweep = ['--sweep=list=a,a b', 'site?passes={list}', '--script=go.js', '--max-time=400'];
  const found = await verdicts(3, ...sweep, '--fail-on-more=dispatches');
  assert.match(JSON.stringify(found), /"stopped":"decided"/);
  assert.match(JSON.stringify(found), /site\?passes=a b/);
});

test('a page that is broken is named as the cause, and passes no gate', async () => {
  const spin = 'animate(Infinity, () => kernel.run());';
  writeFiles({
    'throws.html': withKernel(`kernel.run(); await kernel.checksum(); ${spin} null.size;`),
    'deep/lacks.html': withKernel(spin, '../absent.js'),
    'worker.html': pageWith("new Worker('worker.js')"),
    'worker.js': "throw new RangeError('too far')",
    'idle.html': pageWith(''),
    'returns.js': 'export default () => {}'
  });
  const cases = [
    [/'throws.html' threw TypeError: .*size.*, at throws.html:3/, 'throws.html'],
    [/'deep\/lacks.html' could not load absent.js: status 404/, 'deep/lacks.html'],
    [/has a worker that threw RangeError: too far/, 'worker.html'],
    [/'idle.html' never asked for a WebGPU device/, 'idle.html', '--script=returns.js']
  ];
  const saved = await gpulap('record', 'spin.html', '--frames=3', '-o', 'good.json');
  assert.equal(saved.status, 0, saved.stderr);
  for (const [cause, ...args] of cases) {
    const gate = ['--baseline=good.json', '--fail-on-more=dispatches', '--max-time=400'];
    const {status, stdout, stderr} = await gpulap('bench', ...args, ...gate, '--frames=999999');
    assert.match(stderr, cause);
    assert.deepEqual([status, stdout], [1, '']);
  }

  const recorded = await gpulap('record', 'throws.html', '--frames=3', '-o', 'thrown.json');
  assert.match(recorded.stderr, /'throws.html' threw TypeError/);
  assert.equal(recorded.status, 1);
  const judged = await compare('thrown.json', 'thrown.json', '--fail-on-more=dispatches');
  assert.equal(judged.status, 4, judged.stdout);
});

test('an interrupted bench keeps its whole rounds', async () => {
  writeFiles({
    'second.js': `import {writeFileSync} from 'node:fs';
      let runs = 0;
      export default async page => {
        await page.waitForFunction(() => globalThis.done);
        if (++runs < 2) return;
        writeFileSync('waiting', '');
        await new Promise(() => {});
      }`,
    'once.html': withKernel('kernel.run(); await kernel.checksum(); globalThis.done = true;')
  });
  const running = gpulap('bench', 'once.html', '--script=second.js', '--rounds=9', '--save=kept.json');
  while (running.child.exitCode === null && !existsSync(inProject('waiting'))) await sleep(50);
  running.child.kill('SIGINT');
  const {status, stderr} = await running;
  assert.equal(status, 'SIGINT', stderr);
  assert.deepEqual(
    readdirSync(inProject('.')).filter(name => name.startsWith('kept')),
    ['kept.json.interrupted']
  );
});
