// A three.js scene as people write one: it moves by the clock, scatters at random, and loads a
// texture while it draws. No two runs of it are alike.
import {float, Fn, instancedArray, instanceIndex, texture, uint, workgroupArray} from 'three/tsl';
import * as THREE from 'three/webgpu';

const renderer = new THREE.WebGPURenderer({trackTimestamp: true});
renderer.setSize(48, 48);
document.body.append(renderer.domElement);
await renderer.init();

const places = Array.from({length: 3}, () => 2 * Math.random() - 1);

// The nodes that come before a kernel's decide the names in its code.
const [spare] = crypto.getRandomValues(new Uint16Array(1));
for (let count = spare % 5000; count > 0; count--) float(count).add(1);
const glow = instancedArray(1, 'float');
const pulse = Fn(() => {
  const shared = workgroupArray('float', 1);
  shared.element(uint(0)).assign(glow.element(instanceIndex).add(0.125));
  glow.element(instanceIndex).assign(shared.element(uint(0)).fract());
})().compute(1, [1]);

const material = new THREE.MeshBasicNodeMaterial({name: 'crate'});
const map = new THREE.TextureLoader().load('crate.svg');
material.colorNode = texture(map).rgb.mul(0.75).add(glow.element(uint(0)).mul(0.25));
const scene = new THREE.Scene();
for (const x of places)
  scene.add(new THREE.Mesh(new THREE.BoxGeometry(), material).translateX(x).translateZ(-3));

const camera = new THREE.PerspectiveCamera();
renderer.setAnimationLoop(ms => {
  for (const box of scene.children)
    box.rotation.set(ms / 300, performance.now() / 200, (Date.now() % 6283) / 1000);
  renderer.compute(pulse);
  renderer.render(scene, camera);
  renderer.resolveTimestampsAsync();
});
