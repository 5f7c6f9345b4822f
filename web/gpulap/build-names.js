// Shortens the names that only the code which times a page knows: its objects' members, and the
// timing module's exports. That saves over a kilobyte of what each page loads.
import {readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';

const web = fileURLToPath(new URL('..', import.meta.url));
const INNER =
  /src.(hooks.\w+|awaits|backend|borrowed|cadence|leases|ledger|pipelines|readbacks|resources|rest|setups|tags|timing|watched|workload)\.ts$/;
/** No part of what a page imports. */
const ELSEWHERE = /src.(script|delivery|injected|trial)\b/;
const COMMENT = /\/\*\*[^]*?\*\/|^ *\/\/.*/gm;
const DECLARED = /(?<=^ +(?:private )?(?:readonly |get |async )?)[a-z]\w+(?=\??[:(<]| = )/gm;
const EXPORT_SECTION = 7;

const filesIn = (folder, pattern) =>
  readdirSync(path.join(web, folder), {recursive: true})
    .filter(name => pattern.test(name))
    .map(name => path.join(web, folder, name));
const wordsIn = (files, pattern) =>
  files.flatMap(file => readFileSync(file, 'utf8').replace(COMMENT, '').match(pattern) ?? []);

/** For esbuild's `mangleProps`. A name stays if any other code, or any standard, has it too. */
export function innerNames(wasm) {
  const sources = [...filesIn('gpulap/src', /\.ts$/), ...filesIn('panels', /\.ts$/)];
  const inner = sources.filter(file => INNER.test(file));
  const standards = [
    ...filesIn('node_modules/typescript/lib', /^lib\.(dom|es)/),
    ...filesIn('node_modules/@webgpu/types/dist', /\.ts$/)
  ];
  const kept = new Set([
    ...wordsIn(
      sources.filter(file => !inner.includes(file) && !ELSEWHERE.test(file)),
      /\w+/g
    ),
    ...wordsIn(inner, /(?<=')\w+(?=')|(?<=^export function )\w+/gm),
    ...wordsIn(standards, /\w+(?=\??[:(<])/g),
    ...WebAssembly.Module.imports(new WebAssembly.Module(wasm)).map(({name}) => name)
  ]);
  const names = wordsIn(inner, DECLARED).filter(name => !kept.has(name));
  return new RegExp(`^(${names.join('|')})$`);
}

const leb = number => (number < 128 ? [number] : [128 | (number % 128), ...leb(number >> 7)]);

/** Takes esbuild's `mangleCache`. */
export function renameExports(wasm, names) {
  let at = 8;
  const take = count => wasm.subarray(at, (at += count));
  const number = () => (wasm[at] < 128 ? wasm[at++] : wasm[at++] - 128 + 128 * number());
  while (wasm[at++] !== EXPORT_SECTION) take(number());
  const head = wasm.subarray(0, at);
  number();
  const count = number();
  const section = leb(count);
  for (let index = 0; index < count; index++) {
    const name = String(take(number()));
    const short = Buffer.from(Object.hasOwn(names, name) ? names[name] : name);
    section.push(...leb(short.length), ...short, wasm[at++], ...leb(number()));
  }
  return Buffer.concat([
    head,
    Buffer.from([...leb(section.length), ...section]),
    wasm.subarray(at)
  ]);
}
