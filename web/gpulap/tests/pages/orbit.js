// An animation of known passes, under three.js's camera controls. It knows nothing of gpulap.
import {PerspectiveCamera} from 'three';
import {OrbitControls} from 'three/addons/controls/OrbitControls.js';
import {animate, makeKernel, requestDevice} from './work.js';

const camera = new PerspectiveCamera();
camera.position.z = 5;
new OrbitControls(camera, document.documentElement).listenToKeyEvents(window);

/** `heard` has the type of each event that reached the window. */
const orbit = (globalThis.orbit = {camera, heard: [], frames: 0, running: true, heavy: 'heavy'});
const hear = ({type}) => orbit.heard.push(type);
// Emscripten's GLFW takes keys in the capture phase.
for (const type of ['keydown', 'keypress', 'keyup']) addEventListener(type, hear, true);
for (const type of ['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'click', 'wheel'])
  addEventListener(type, hear);
document.body.addEventListener('pointerdown', event => event.preventDefault());

let device, heavy, light;
orbit.connect = async () => {
  device?.destroy();
  device = await requestDevice();
  [heavy, light] = [makeKernel(device, {rounds: 600}), makeKernel(device)];
};
orbit.disconnect = () => device.destroy();
await orbit.connect();

// It has more spans than the C library's live data keeps of 120 frames.
animate(Infinity, () => {
  if (!orbit.running) return;
  const encoder = device.createCommandEncoder();
  for (let call = 0; call < 24; call++) light.encode(encoder, {label: '<b>light</b>'}, 1);
  heavy.encode(encoder, {label: orbit.heavy}, 64);
  device.queue.submit([encoder.finish()]);
  orbit.frames++;
});
