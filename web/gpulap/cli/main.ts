#!/usr/bin/env node
// npx gpulap. The command is the native one's C, which blocks, so it runs in a worker. This thread
// answers what it asks: it has the terminal, the signals, the browser and the scripts.
import {MessageChannel, Worker} from 'node:worker_threads';
import {answers} from './answers.js';
import {answerOn} from './asking.js';
import type {Start} from './worker.js';

const {port1, port2: port} = new MessageChannel();
const start: Start = {words: process.argv.slice(2), line: {port, flag: answerOn(port1, answers)}};
// With streams of its own, the worker leaves the process's as they were given.
const worker = new Worker(new URL('cli-worker.js', import.meta.url), {
  workerData: start,
  transferList: [port],
  stdout: true,
  stderr: true
});
worker.on('error', error => {
  console.error(`gpulap: ${error.stack}`);
  answers.exit(1);
});
