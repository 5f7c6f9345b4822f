// A three.js scene with shadows and bloom, drawn the same way on each run. It knows nothing of gpulap.
import {bloom} from 'three/addons/tsl/display/BloomNode.js';
import {color, mx_fractal_noise_float, pass, positionLocal} from 'three/tsl';
import * as THREE from 'three/webgpu';
import {readPixels} from './work.js';

export async function makeScene({size = 64, meshes = 3, shadows = [size], inspected = false, ...options} = {}) {
  const renderer = new THREE.WebGPURenderer(options);
  if (inspected)
    renderer.inspector = new (await import('three/addons/inspector/Inspector.js')).Inspector();
  renderer.setSize(size, size);
  renderer.shadowMap.enabled = true;
  document.body.append(renderer.domElement);

  const scene = new THREE.Scene();
  const camera = new THREE.PerspectiveCamera(50, 1, 0.1, 20);
  camera.position.set(0, 2, 5);
  camera.lookAt(0, 0, 0);
  const suns = shadows.map((side, index) => {
    const sun = new THREE.DirectionalLight(0xffffff, 3 / shadows.length);
    sun.position.set(2 - 3 * index, 4, 3);
    sun.castShadow = true;
    sun.shadow.mapSize.set(side, side);
    return sun;
  });
  const material = new THREE.MeshLambertNodeMaterial({color: 0xe08040});
  const geometry = new THREE.BoxGeometry(1, 1, 1);
  const boxes = Array.from({length: meshes}, (_, index) => {
    const box = new THREE.Mesh(geometry, material);
    box.position.x = (3 * (index + 0.5)) / meshes - 1.5;
    box.scale.setScalar(2 / meshes);
    box.castShadow = box.receiveShadow = true;
    return box;
  });
  scene.add(...suns, ...boxes);
  const output = new THREE.RenderPipeline(renderer);
  const drawn = pass(scene, camera).getTextureNode('output');
  output.outputNode = drawn.add(bloom(drawn));
  await renderer.init();

  function draw(frame) {
    for (const box of boxes) box.rotation.y = frame / 10;
    output.render();
  }

  function addWater() {
    const water = new THREE.MeshPhysicalNodeMaterial({name: 'water', clearcoat: 1, sheen: 1});
    water.colorNode = color(0x2060ff).mul(mx_fractal_noise_float(positionLocal.mul(4)).add(1));
    scene.add(new THREE.Mesh(new THREE.SphereGeometry(0.7), water));
  }

  /** Resolves to what the last call of `frame` returns. */
  const run = (frames, frame) =>
    new Promise(resolve => {
      let number = 0;
      renderer.setAnimationLoop(() => {
        const result = frame(number++);
        if (number < frames) return;
        renderer.setAnimationLoop(null);
        resolve(result);
      });
    });

  return {renderer, draw, addWater, readPixels: () => readPixels(renderer.domElement), run};
}

/** A new render target of 1 MB, which nothing disposes of. */
function leak(renderer, kept) {
  const target = new THREE.RenderTarget(512, 512, {depthBuffer: false});
  target.texture.name = 'snapshot';
  renderer.initRenderTarget(target);
  kept.push(target);
}

/** Gives the engine's own counts for each frame, its own GPU time, and the last picture. */
export async function run({frames, leaks = false, ...options}) {
  const {renderer, draw, readPixels, run} = await makeScene(options);
  const [counts, kept] = [[], []];
  let timed;
  const pixels = await run(frames, frame => {
    draw(frame);
    if (leaks) leak(renderer, kept);
    const {frameCalls, drawCalls, triangles} = renderer.info.render;
    counts.push({passes: frameCalls, draws: drawCalls, triangles});
    if (options.trackTimestamp) timed = renderer.resolveTimestampsAsync();
    return frame === frames - 1 && readPixels();
  });
  await renderer.backend.device.queue.onSubmittedWorkDone();
  await (timed ?? renderer.inspector.resolveTimestamp?.());
  return {counts, pixels, gpuMs: renderer.info.render.timestamp};
}
