// The package's command against the native one, on the same files. None of this needs a browser.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {setTimeout as sleep} from 'node:timers/promises';
import {gzipSync} from 'node:zlib';
import {COMMAND, inProject, start, unpacked} from './project.js';

const stored = name => fs.readFileSync(new URL(`../../../tests/${name}`, import.meta.url), 'utf8');
const recording = stored('command/version-1.json');

/** With each time longer by that factor. */
const scaled = factor =>
  recording.replace(/(?<="(?:ts|dur|gpu_ns|sum_ns|busy_ns|span_ns)":)\d+/g, time =>
    Math.round(time * factor)
  );

const FILES = {
  'gpulap.json': recording,
  'slow.json': scaled(2),
  'naïve 名.json': recording.replaceAll('blur', 'ぼかし 🙂 e\u0301 \\u001b[2J'),
  'cut.json': recording.slice(0, recording.length / 2),
  'windows.json': `\ufeff${recording.replaceAll('\n', '\r\n')}`,
  'broken.json': recording.replace('"ph"', '"ph" "\\ud800"'),
  'packed.json': gzipSync(recording),
  'empty.json': '',
  'baseline.json': stored('compare/baseline-1.json'),
  'mine.html': '<!doctype html><title>Mine</title>',
  'earlier.html': `<!doctype html><title>gpulap</title>${' '.repeat(1e6)}`,
  ...Object.fromEntries(
    [1, 2, 3, 4, 5, 10].flatMap(run => [
      [`old/${run}.json`, scaled(1 + ((run * 5) % 7) / 500)],
      [`new/${run}.json`, scaled(1.3 + ((run * 3) % 7) / 500)]
    ])
  )
};

/** Each is a line of shell, and the status that it must end with. */
const CASES = [
  [0, 'gpulap report; gpulap report --csv naïve*; gpulap report naïve* --json'],
  [0, 'gpulap report naïve*; gpulap report cut.json; cat windows.json | gpulap report -'],
  [0, 'gpulap report --html page.html && gpulap report --html - slow.json'],
  [0, 'ln earlier.html twin; ln -s twin link; chmod 640 twin; gpulap report --html link'],
  [0, `gpulap report --html ${'n'.repeat(250)}.html`],
  [0, "gpulap report --rename 'b*=B$1' --rename x=y; gpulap compare --rename '*=all' old new"],
  [2, 'gpulap record --rename blur a; gpulap bench --rename =a a'],
  [0, 'gpulap report --row blur; gpulap report --all; gpulap report --json --no-source'],
  [0, 'gpulap --version; gpulap help report; gpulap compare -h'],
  [1, 'for file in broken packed empty baseline; do gpulap report $file.json; done'],
  [1, `gpulap report old; gpulap report absent; gpulap report ${'n'.repeat(300)}`],
  [1, 'rm gpulap.json; gpulap report'],
  [1, 'for page in mine.html absent/page.html old slow.json; do gpulap report --html $page; done'],
  [1, 'gpulap report --html /dev/full; gpulap report >/dev/full'],
  [1, 'ulimit -f 8; gpulap report --html earlier.html'],
  [1, 'BROWSER=absent gpulap report --html page.html --open 2>&1 | cut -d. -f1; false'],
  [2, 'gpulap report --json --csv; gpulap report -x; gpulap report cut.json --html; gpulap repot'],
  [2, 'gpulap report --js=1; gpulap compare --fail 1; gpulap compare old new --fail-above 5'],
  [0, 'gpulap compare old new; gpulap compare baseline.json --markdown'],
  [0, 'gpulap compare --json old new; gpulap compare --json baseline.json'],
  [0, 'gpulap compare - slow.json <gpulap.json; cat slow.json | gpulap compare gpulap.json -'],
  [3, 'gpulap compare old new --fail-above 5% --force --markdown --html verdicts.html'],
  [4, 'gpulap compare gpulap.json cut.json --fail-above 5%'],
  [1, 'mkdir none; gpulap compare old none; gpulap compare old broken.json'],
  [2, "gpulap bench --rounds 0 a b; gpulap bench --sweep n=1,2 'node a'; gpulap record --skip x"],
  [2, "gpulap bench --fail-above 5% 'node a'; gpulap record --duration 1y a; gpulap record -o"]
];

/**
 * The two gzips differ in their bytes. The two C libraries' logarithms differ in their last bit, which
 * shows in the last of a number's 15 digits. The npm command's hints begin with npx.
 */
const canonical = text =>
  unpacked(text)
    .replaceAll('npx gpulap report', 'gpulap report')
    .replace(/\d+\.\d{8,}/g, number => Number(number).toPrecision(10));

function filesIn(folder) {
  const names = fs.readdirSync(folder).sort();
  return names.map(name => {
    const file = path.join(folder, name);
    const facts = fs.lstatSync(file);
    return [name, facts.mode, facts.nlink, facts.isFile() && canonical(fs.readFileSync(file, 'utf8'))];
  });
}

function freshFolder() {
  const folder = fs.mkdtempSync(inProject('case-'));
  for (const side of ['old', 'new']) fs.mkdirSync(path.join(folder, side));
  for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(path.join(folder, name), text);
  return folder;
}

async function run(command, line) {
  const folder = freshFolder();
  const script = `gpulap() { "$0" "$@"; }; ${line}`;
  const {status, stdout, stderr} = await start('sh', ['-c', script, command], {}, folder);
  return {status, stdout: canonical(stdout), stderr, files: filesIn(folder)};
}

for (const [status, line] of CASES)
  test(line.slice(0, 100), async () => {
    const [ours, native] = await Promise.all([run(COMMAND, line), run(process.env.GPULAP, line)]);
    assert.equal(native.status, status, native.stderr);
    assert.deepEqual(ours, native);
  });

test('a terminal gets the same table', async () => {
  const line = `script -qec "stty cols 60; '$0' report naïve*" /dev/null </dev/null`;
  const [ours, native] = await Promise.all([run(COMMAND, line), run(process.env.GPULAP, line)]);
  assert.match(native.stdout, /ぼかし/);
  assert.equal(ours.stdout, native.stdout);
});

test('a signal leaves no draft, and the earlier page', async () => {
  const folder = freshFolder();
  const before = filesIn(folder);
  const running = start(COMMAND, ['report', '--html', 'earlier.html', '-'], {}, folder);
  const isWriting = () => fs.readdirSync(folder).some(name => name.includes('partial'));
  while (running.child.exitCode === null && !isWriting()) await sleep(20);
  running.child.kill('SIGTERM');
  assert.equal((await running).status, 'SIGTERM');
  assert.deepEqual(filesIn(folder), before);
});

test('each command sends to the other only what that one does', async () => {
  const cases = [
    [2, /npx gpulap bench OLD NEW/, process.env.GPULAP, 'bench', 'http://127.0.0.1:1/', 'old'],
    [2, /npx gpulap bench OLD NEW/, process.env.GPULAP, 'bench', 'mine.html?size=2'],
    [1, /npx gpulap bench OLD NEW/, process.env.GPULAP, 'bench', '--no-queue', 'old', 'new'],
    [126, /npx gpulap record URL/, process.env.GPULAP, 'record', './mine.html'],
    [2, /only in the native gpulap/, COMMAND, 'doctor'],
    [2, /gpulap compare takes recordings/, COMMAND, 'bench', 'gpulap.json', 'slow.json'],
    [2, /old has no index.html/, COMMAND, 'bench', 'old', 'new'],
    [2, /record takes one page/, COMMAND, 'record', 'old', 'new'],
    [2, /record takes one page/, COMMAND, 'record', 'mine.html', '--frames=1', 'mine.html'],
    [2, /'absent.html' is neither/, COMMAND, 'record', 'absent.html', '--frames=1'],
    [2, /so quote its & or/, COMMAND, 'bench', 'node a && node b']
  ];
  const folder = freshFolder();
  for (const [expected, cause, command, ...args] of cases) {
    const {status, stderr} = await start(command, args, {}, folder);
    assert.match(stderr, cause);
    assert.equal(status, expected);
  }
});

test("a script's options are its own, with or without --", async () => {
  const folder = freshFolder();
  fs.writeFileSync(path.join(folder, 'echo.cjs'), 'console.log(...process.argv.slice(2))');
  const words = ['record', 'node', '--no-warnings', 'echo.cjs', '--frames', '3'];
  const {status, stdout, stderr} = await start(COMMAND, words, {}, folder);
  assert.deepEqual([status, stdout], [1, '--frames 3\n']);
  assert.match(stderr, /never asked for a WebGPU device\n$/);
});

test("the package has the licence of the parser in its command", () =>
  assert.match(
    fs.readFileSync(inProject('node_modules/gpulap/dist/cli.wasm.LICENSE-YAJL'), 'utf8'),
    /Permission to use, copy, modify/
  ));
