// Each test file takes the gpulap command, the program that makes scenes, and the panels' bundle.
// It runs in a folder of its own, which holds those scenes.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {gunzipSync} from 'node:zlib';
import {writeRecording} from './recordings.js';

export const [gpulap, scenes, bundle] = process.argv.slice(2).map(given => path.resolve(given));

const scratch = mkdtempSync(path.join(tmpdir(), 'gpulap-panels-'));
process.chdir(scratch);
process.on('exit', () => rmSync(scratch, {recursive: true}));
execFileSync(scenes, {stdio: 'pipe'});

export const text = name => readFileSync(name, 'utf8');
export const report = (...args) =>
  execFileSync(gpulap, ['report', ...args], {encoding: 'utf8', maxBuffer: 1 << 28});

/** Makes NAME.html, from these parts or else from the NAME.json that is there. */
export function makePage(name, ...parts) {
  if (parts.length) writeRecording(`${name}.json`, ...parts);
  report(`${name}.json`, '--html', `${name}.html`);
  return `${name}.html`;
}

/** Makes NAME.html from an expression in the terms of tests/command/engine.jq. */
export function makeEnginePage(name, expression) {
  const folder = path.join(import.meta.dirname, '../../../tests/command');
  writeFileSync(
    `${name}.json`,
    execFileSync('jq', ['-n', '-L', folder, `include "engine"; ${expression}`])
  );
  return makePage(name);
}

export function dataOf(page) {
  const [, packed] =
    /type="application\/gzip">([\w+/=]+)</.exec(text(page)) ?? assert.fail('no data in the page');
  return JSON.parse(gunzipSync(Buffer.from(packed, 'base64')));
}
