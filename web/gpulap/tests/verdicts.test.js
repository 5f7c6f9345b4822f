// npx gpulap bench, from the packed tarball.
import assert from 'node:assert/strict';
import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {test} from 'node:test';
import {setTimeout as sleep} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';
import {COMMAND, inProject, QUIET, start, writeFiles} from './project.js';

const pages = fileURLToPath(new URL('pages', import.meta.url));
const pageWith = code => `<!doctype html><body><script type="module">${code}</script>`;
const withKernel = (code, work = './work.js') =>
  pageWith(`import {animate, makeKernel, requestDevice} from '${work}';
    const kernel = makeKernel(await requestDevice());
    ${code}`);

writeFiles({
  'work.js': readFileSync(`${pages}/work.js`),
  'spin.html': withKernel("animate(Infinity, frame => kernel.run(void (globalThis.spun = frame)));"),
  'spun.js': 'export default page => page.waitForFunction(() => globalThis.spun > 3)'
});

const gpulap = (command, ...args) => start(COMMAND, [command, ...QUIET, ...args]);
const compare = (...args) => start(COMMAND, ['compare', ...args]);

async function verdicts(expected, ...args) {
  const {status, stdout, stderr} = await gpulap('bench', '--json', ...args);
  assert.equal(status, expected, stderr + stdout);
  return JSON.parse(stdout);
}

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
    'refused.html': pageWith(`import {requestDevice} from './work.js';
      await requestDevice({requiredLimits: {maxBindGroups: 999}}).catch(() => (globalThis.spun = 9));`),
    'returns.js': 'export default () => {}'
  });
  const cases = [
    [/'throws.html' threw TypeError: .*size.*, at throws.html:3/, 'throws.html'],
    [/'deep\/lacks.html' could not load absent.js: status 404/, 'deep/lacks.html'],
    [/'worker.html' threw RangeError: too far/, 'worker.html'],
    [/'idle.html' never asked for a WebGPU device/, 'idle.html', '--script=returns.js'],
    [/device failed: .*999[^]*'refused.html' got no WebGPU device/, 'refused.html', '--script=spun.js']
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

test("--show-output has only the page's console, and names a file that is missing", async () => {
  writeFiles({
    'talks.html': withKernel(`await fetch('absent.png?key=1');
      console.log('ready');
      animate(Infinity, () => kernel.run());`)
  });
  const {stderr} = await gpulap('bench', 'talks.html', '--frames=2', '--rounds=1', '--show-output');
  assert.match(stderr, /^absent\.png: Failed to load resource: .* 404 .*\nready$/m);
  assert.doesNotMatch(stderr, /WebGPU is not available|favicon|^Failed to load/m);
});

test('a page that is stopped at its work says so, and --no-source leaves its shader out', async () => {
  // The script ends before the page has sent its first batch.
  writeFiles({
    'eager.html': withKernel("animate(Infinity, () => kernel.run(void (globalThis.spun = 9)));")
  });
  const {status, stderr} = await gpulap('record', 'eager.html', '--script=spun.js', '--no-source');
  assert.equal(status, 0, stderr);
  const recording = readFileSync(inProject('gpulap.json'), 'utf8');
  assert.match(recording, /"window_ended":true/);
  assert.doesNotMatch(recording + stderr, /1664525u|shader source/);
});

test('a page that ends by itself is judged by all of its work', async () => {
  writeFiles({
    'steps.html': withKernel(`(await requestDevice()).destroy();
      await animate(Number(location.search.slice(1)), () => kernel.run());
      globalThis.spun = 9;`)
  });
  const gate = ['--script=spun.js', '--fail-on-more=dispatches', '--max-time=400'];
  await verdicts(3, 'steps.html?4', 'steps.html?12', ...gate);
});

test('a pause for loading does not use up the time of a run', async () => {
  writeFiles({
    'late.html': withKernel(`for (const pause of [2500, 300, 300, 300]) {
        await animate(1, () => kernel.run({label: 'loading'}));
        await new Promise(resolve => setTimeout(resolve, pause));
      }
      animate(Infinity, () => kernel.run({label: 'scene'}));`)
  });
  assert.match(JSON.stringify(await verdicts(0, 'late.html', '--rounds=1')), /"scene"/);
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
