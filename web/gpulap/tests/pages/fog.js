// A three.js scene behind fog, which is costly enough for each pixel that the resolution decides its time.
import {float, Fn, Loop, screenUV, sin, vec3} from 'three/tsl';
import * as THREE from 'three/webgpu';

export async function show({resolution = 1, meshes = 2} = {}) {
  const renderer = new THREE.WebGPURenderer();
  renderer.setPixelRatio(resolution);
  renderer.setSize(64, 64);
  document.body.append(renderer.domElement);

  const scene = new THREE.Scene();
  scene.backgroundNode = Fn(() => {
    const sum = float(0).toVar();
    Loop(4096, () => sum.assign(sin(sum.add(screenUV.x).add(screenUV.y))));
    return vec3(sum);
  })();
  const [geometry, material] = [new THREE.BoxGeometry(), new THREE.MeshBasicNodeMaterial()];
  for (let index = 0; index < meshes; index++)
    scene.add(new THREE.Mesh(geometry, material).translateX(index - 1));
  const camera = new THREE.PerspectiveCamera().translateZ(20);
  await renderer.init();
  renderer.setAnimationLoop(() => renderer.render(scene, camera));
}
