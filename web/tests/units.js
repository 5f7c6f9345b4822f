// The TypeScript side of tests/command/units.txt, which the C side is held to as well.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {test} from 'node:test';
import {transformSync} from 'esbuild';

const read = path => readFileSync(new URL(path, import.meta.url), 'utf8');

function load(path) {
  const {code} = transformSync(read(path), {loader: 'ts'});
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

const {bytes, duration} = await load('../panels/format.ts');

const checks = {
  print: (ns, text) => assert.equal(duration(ns), text),
  bytes: (size, text) => assert.equal(bytes(size), text)
};

const cases = read('../../tests/command/units.txt').match(/^(print|bytes)\|.*/gm);
for (const line of cases) {
  const [kind, number, text] = line.split('|');
  test(line, () => checks[kind](Number(number), text));
}
