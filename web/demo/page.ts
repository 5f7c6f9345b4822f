// Shows the figures and panel data that the ray tracer's C works out, and saves its recording.
import type {} from '../panels/index.js';
import start, {type Raytracer} from './raytracer.js';

const REFRESH_MS = 500;
const RECORDING_MS = 5000;
const RECORDING = '/gpulap.json';

function find<Tag extends keyof HTMLElementTagNameMap>(tag: Tag): HTMLElementTagNameMap[Tag] {
  const element = document.querySelector(tag);
  if (!element) throw new Error(`the page has no ${tag}`);
  return element;
}

function complain(line: string): void {
  find('aside').append(`${line}\n`);
  find('button').disabled = true;
}

function refresh(demo: Raytracer): void {
  document.querySelectorAll('output').forEach((output, line) => {
    output.value = demo.UTF8ToString(demo._demo_readout(line)) || output.value;
  });
  const text = demo.UTF8ToString(demo._demo_panel_data());
  if (!text) return;
  const data = JSON.parse(text);
  find('gpulap-graph').data = data;
  find('gpulap-trace').data = data;
  find('button').hidden = false;
}

function pause(ms: number): Promise<void> {
  return new Promise(resolve => setTimeout(resolve, ms));
}

async function setRecording(demo: Raytracer, wanted: boolean): Promise<void> {
  demo._demo_record(wanted);
  while (Boolean(demo._demo_is_recording()) !== wanted) await pause(50);
}

async function record(demo: Raytracer, button: HTMLButtonElement): Promise<void> {
  const label = button.textContent;
  Object.assign(button, {disabled: true, textContent: 'Recording…'});
  await setRecording(demo, true);
  await pause(RECORDING_MS);
  await setRecording(demo, false);
  const href = URL.createObjectURL(new Blob([demo.FS.readFile(RECORDING)]));
  demo.FS.unlink(RECORDING);
  Object.assign(document.createElement('a'), {href, download: 'gpulap.json'}).click();
  Object.assign(button, {disabled: false, textContent: label});
}

if ('gpu' in navigator) {
  const demo = await start({printErr: complain});
  const button = find('button');
  button.addEventListener('click', () => void record(demo, button));
  setInterval(refresh, REFRESH_MS, demo);
} else {
  complain('This browser has no WebGPU, or has it switched off.');
}
