// An animation that goes on until the page is closed. `spin.name` labels its pass.
import {animate, makeKernel, requestDevice} from './work.js';

const spin = (globalThis.spin = {name: 'spin', frames: 0});
const kernel = makeKernel(await requestDevice());
animate(Infinity, () => {
  kernel.run({label: spin.name});
  spin.frames++;
});
