// Runs src/cli, as WebAssembly, on the command's arguments.
import {readFileSync} from 'node:fs';
import {workerData} from 'node:worker_threads';
import type {Answers} from './answers.js';
import {askOn, type Line} from './asking.js';
import {Descriptors} from './descriptors.js';
import {hostImports} from './host.js';
import {Memory, type Exports} from './memory.js';
import {wasiImports} from './wasi.js';

export interface Start {
  words: string[];
  line: Line;
}

const {words, line} = workerData as Start;
const ask = askOn<Answers>(line);
const [memory, descriptors] = [new Memory(), new Descriptors()];

const module = new WebAssembly.Module(readFileSync(new URL('cli.wasm', import.meta.url)));
memory.c = new WebAssembly.Instance(module, {
  gpulap: hostImports(memory, descriptors, ask),
  wasi_snapshot_preview1: wasiImports(memory, descriptors, ask),
  env: {emscripten_notify_memory_growth() {}}
}).exports as unknown as Exports;
memory.c._initialize();

const addresses = ['gpulap', ...words, undefined].map(word => memory.give(word));
const list = memory.give(new Uint8Array(new Uint32Array(addresses).buffer));
ask('exit', memory.c.lap_node_main(words.length + 1, list));
