// `gpulap/test` and its types, under the real Playwright Test, Vitest and TypeScript.
import assert from 'node:assert/strict';
import {mkdirSync, readFileSync, symlinkSync} from 'node:fs';
import path from 'node:path';
import {after, test} from 'node:test';
import {fileURLToPath} from 'node:url';
import {block} from '../../tests/manual.js';
import {OFFLINE, serve} from './harness.js';
import {inProject, QUIET, start, writeFiles} from './project.js';

const modules = fileURLToPath(new URL('../../node_modules', import.meta.url));
mkdirSync(inProject('node_modules/@playwright'));
for (const name of ['@playwright/test', 'vitest'])
  symlinkSync(path.join(modules, name), inProject(`node_modules/${name}`));

const server = await serve();
after(() => server.close());

async function passes(tool, ...args) {
  const {status, stdout, stderr} = await start(process.execPath, [
    path.join(modules, tool),
    ...args
  ]);
  assert.equal(status, 0, stdout + stderr);
  return stdout + stderr;
}

const MORE_FOR_PLAYWRIGHT = `
test('a worker is timed, and outlasts a navigation', async ({page}) => {
  const session = await watchPage(page);
  await page.goto(${JSON.stringify(server.url())});
  await page.evaluate(
    () => new Promise(resolve => (new Worker('/worker.js', {type: 'module'}).onmessage = () => resolve()))
  );
  await session.flush();
  await page.goto('/');
  await session.waitForFrames(1);
  await expect.poll(async () => (await session.summary()).parts.length).toBe(2);
  expect((await session.summary()).parts.map(({host}) => host)).toEqual(['javascript', 'javascript']);
  await session.save('saved.json');
  await session.save('saved.html');
});

test("a page's own copy of the package still reports", async ({page}) => {
  await watchPage(page);
  await page.goto(${JSON.stringify(server.url(['/gpulap/auto.js', '/triangle.js']))});
  await page.waitForFunction(() => gpulap.profilers.length > 0);
  expect(await page.evaluate(() => gpulap.table())).toContain('a software device');
});

test('a page that cannot be timed is named as the cause', async ({page}) => {
  const session = await watchPage(page);
  await page.goto(${JSON.stringify(server.url())});
  await expect(session.waitForFrames(1, {timeout: 100})).rejects.toThrow('never asked for a device');
  await page.addScriptTag({content: 'throw new Error("no shaders")'});
  await expect(session.waitForFrames(1)).rejects.toThrow('threw Error: no shaders');
  await expect(session.summary()).rejects.toThrow('no shaders');
});`;

test('Playwright Test drives a page, and asserts on its summary', async () => {
  const offline = `launchOptions: {...launchOptions(), args: [...launchOptions().args, ...${JSON.stringify(OFFLINE)}]}`;
  const example = block('asserting.js.1')
    .replace('launchOptions: launchOptions()', offline)
    .concat(MORE_FOR_PLAYWRIGHT)
    .replaceAll("goto('/')", `goto('${server.url(['/triangle.js'])}')`);
  // Without "type": "module", as in Playwright's own template, the test is made CommonJS.
  writeFiles({'driven/package.json': '{}', 'driven/scene.spec.js': example});
  const printed = await passes('@playwright/test/cli.js', 'test', 'driven', '--timeout=120000');
  assert.match(printed, /4 passed/);
  assert.equal(printed.match(/holds shader source/g).length, 1);
  assert.match(readFileSync(inProject('saved.json'), 'utf8'), /fn paint/);
});

const MORE_FOR_VITEST = `
test('a failure is the cause', {timeout: 60_000}, async () => {
  await expect(record(['node', '-e', 'throw new Error("no model")'])).rejects.toThrow('no model');
});`;

test('Vitest records a folder in one call', async () => {
  const options = `{frames: 10, flags: ${JSON.stringify(QUIET)}}`;
  writeFiles({
    'dist/index.html': '<script type="module" src="triangle.js"></script>',
    'dist/triangle.js': readFileSync(new URL('pages/triangle.js', import.meta.url)),
    'whole.test.js': block('asserting.js.2').replace('{frames: 10}', options) + MORE_FOR_VITEST
  });
  assert.match(await passes('vitest/vitest.mjs', 'run', 'whole', '--no-color'), /2 passed/);
});

test('the types describe a real summary, and take no misspelling', async () => {
  const report = await start(inProject('node_modules/.bin/gpulap'), ['report', '--json', 'saved.json']);
  // A literal is checked for members that its type lacks, too.
  const {scopes, shaders, kernels, parts} = JSON.parse(report.stdout);
  const {work, pipelines, rates} = scopes.find(({name}) => name === 'scene');
  const literal = value => JSON.stringify(value);
  writeFiles({
    'typed.ts': `
      import type {Page} from '@playwright/test';
      import {record, watchPage, type Scope, type Summary} from 'gpulap/test';
      export const scope: Partial<Scope> = ${literal({work, pipelines, rates})};
      export const top: Partial<Summary> = ${literal({shaders, kernels, memory: parts[1].memory})};
      export const whole = (summary = ${report.stdout.trim()} as const): Readable<Summary> => summary;
      type Readable<Type> = {readonly [Key in keyof Type]: Readable<Type[Key]>};
      export async function use(page: Page): Promise<number | null | undefined> {
        // @ts-expect-error
        await record('dist', {frame: 10});
        const summary = await (await watchPage(page, {source: false})).summary();
        return summary.scopes[0]?.work?.triangles ?? summary.memory?.peak_bytes;
      }`
  });
  const flags = '--noEmit --strict --skipLibCheck --module nodenext --target es2022'.split(' ');
  await passes('typescript/bin/tsc', ...flags, 'typed.ts');
});
