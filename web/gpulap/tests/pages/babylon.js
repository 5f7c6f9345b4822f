// A Babylon.js scene with bloom, drawn the same way on each run. It knows nothing of gpulap.
import {readPixels} from './work.js';

function loadBabylon() {
  const script = document.head.appendChild(document.createElement('script'));
  return new Promise((resolve, reject) => {
    script.onload = () => resolve(globalThis.BABYLON);
    script.onerror = reject;
    script.src = '/modules/babylonjs/babylon.js';
  });
}

function fill(B, scene, bloomScale) {
  const camera = new B.ArcRotateCamera('camera', 1, 1.2, 5, B.Vector3.Zero(), scene);
  new B.HemisphericLight('sky', B.Vector3.Up(), scene).intensity = 2;
  const meshes = [
    B.MeshBuilder.CreateBox('box', {}, scene),
    B.MeshBuilder.CreateSphere('ball', {segments: 8}, scene)
  ];
  meshes[1].position.x = 1.2;
  const effects = new B.DefaultRenderingPipeline('effects', true, scene, [camera]);
  Object.assign(effects, {bloomEnabled: true, bloomThreshold: 0.3, bloomScale});
  return meshes;
}

/** Gives the engine's own counts for each frame, its effects, its own GPU time, and the last picture. */
export async function run({frames, size = 64, timesItself = false, bloomScale = 0.5}) {
  const B = await loadBabylon();
  const canvas = document.body.appendChild(document.createElement('canvas'));
  canvas.width = canvas.height = size;
  const engine = new B.WebGPUEngine(canvas, {
    deviceDescriptor: {requiredFeatures: timesItself ? ['timestamp-query'] : []}
  });
  await engine.initAsync();
  engine.enableGPUTimingMeasurements = timesItself;
  const scene = new B.Scene(engine);
  const meshes = fill(B, scene, bloomScale);
  const instruments = new B.SceneInstrumentation(scene);
  await scene.whenReadyAsync(true);

  const effects = scene.activeCamera._postProcesses.filter(Boolean).map(({name}) => name);
  const counts = [];
  await new Promise(resolve =>
    engine.runRenderLoop(() => {
      for (const mesh of meshes) mesh.rotation.y = counts.length / 10;
      scene.render();
      const draws = instruments.drawCallsCounter.current;
      // It counts the meshes' triangles, and not the two of each effect.
      counts.push({draws, triangles: scene.getActiveIndices() / 3 + 2 * effects.length});
      if (counts.length < frames) return;
      engine.stopRenderLoop();
      resolve();
    })
  );
  const pixels = readPixels(canvas);
  await engine._device.queue.onSubmittedWorkDone();
  const meshTriangles = scene.getActiveIndices() / 3;
  const mainPassNs = engine.gpuTimeInFrameForMainPass?.counter.max;
  return {counts, effects, meshTriangles, pixels, mainPassNs};
}
