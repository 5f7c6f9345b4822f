// The packed tarball, in an empty folder, answers a JavaScript user's questions with no native gpulap.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {test} from 'node:test';
import {fileURLToPath} from 'node:url';
import {buildSync} from 'esbuild';
import {block} from '../../tests/manual.js';
import {inProject, installRuntimes, QUIET, start, unpacked, writeFiles} from './project.js';

const fog = options =>
  `<!doctype html><body><script type="module">import {show} from './fog.js'; await show(${options});</script>`;

buildSync({
  entryPoints: [fileURLToPath(new URL('pages/fog.js', import.meta.url))],
  bundle: true,
  format: 'esm',
  minify: true,
  outfile: inProject('fog.js')
});
writeFiles({
  'full.html': fog(''),
  'half.html': fog('{resolution: 0.5}'),
  'extra.html': fog('{resolution: 0.5, meshes: 3}')
});

async function npx(expected, words, environment) {
  const ended = await start('npx', ['--no', ...words], environment);
  assert.equal(ended.status, expected, ended.stderr + ended.stdout);
  return ended;
}

test('a three.js scene is faster at half its resolution', async () => {
  const words = block('npm.sh.1').trim().split(' ').slice(1);
  const short = ['--skip=2', '--frames=3', '--only=frame', ...QUIET];
  const files = ['--html=verdicts.html', '--save=both.json'];
  const bench = rounds => npx(0, [...words, `--rounds=${rounds}`, ...short, ...files]);
  // Another program's load can only widen the interval, and more rounds narrow it.
  let found = await bench(4);
  if (/inconclusive/.test(found.stdout)) found = await bench(16);
  assert.match(found.stdout, /interleaved rounds[^]*\nframe .* faster/);
  assert.match(unpacked(readFileSync(inProject('verdicts.html'), 'utf8')), /half\.html/);
  const again = await npx(0, ['gpulap', 'compare', 'both.json', '--only=frame']);
  assert.match(again.stdout, /\nframe .* faster/);
});

test('an extra mesh fails the count gate', async () => {
  const gate = ['--fail-on-more=all', '--max-time=400', '--frames=3', ...QUIET];
  const {stdout} = await npx(3, ['gpulap', 'bench', 'half.html', 'extra.html', ...gate]);
  assert.match(stdout, /^draws .* more/m);
});

test('a Node.js and a Deno script give labelled rows', {skip: !process.env.PROGRAMS}, async () => {
  const environment = installRuntimes();
  writeFiles({
    'app.mjs': `import process from 'node:process';
      import {open} from './work.mjs';
      await (await open()).read(Number(process.argv[2]));
      process.exit();`
  });
  for (const runtime of [['node'], ['deno', 'run']]) {
    const command = ['gpulap', 'record', '--', ...runtime, 'app.mjs', '5'];
    const {stderr} = await npx(0, command, environment);
    assert.match(stderr, /^ *heavy .*\d [µm]s/m);
    assert.match(stderr, /^ *light .*\d [µm]s/m);
  }
  const gate = ['--fail-on-more=dispatches', '--max-time=400'];
  const commands = ['node app.mjs 5', 'deno run app.mjs 20'];
  const {stdout} = await npx(3, ['gpulap', 'bench', ...commands, ...gate], environment);
  assert.match(stdout, /^dispatches .*\b10\b.*\b40\b/m);
});
