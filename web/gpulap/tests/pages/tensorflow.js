// A small convolutional network on TensorFlow.js's WebGPU backend. It knows nothing of gpulap.
import '@tensorflow/tfjs-backend-webgpu';
import * as tf from '@tensorflow/tfjs-core';

/** Gives the last answer, and how many programs the runtime ran for each inference. */
export async function run({frames, size = 16}) {
  tf.env().set('WEBGPU_CPU_FORWARD', false);
  await tf.setBackend('webgpu');
  const weights = shape => tf.randomNormal(shape, 0, 0.1, 'float32', shape.length);
  const image = weights([1, size + 2, size + 2, 3]);
  const [first, second, dense] = [
    [3, 3, 3, 16],
    [3, 3, 16, 16],
    [4 * size * size, 10]
  ].map(weights);

  const backend = tf.backend();
  const runProgram = backend.runWebGPUProgram.bind(backend);
  const programs = [];
  backend.runWebGPUProgram = (program, ...rest) => {
    const output = runProgram(program, ...rest);
    programs
      .at(-1)
      .push({name: program.constructor.name, grid: program.dispatch, size: program.workgroupSize});
    return output;
  };

  let answer;
  for (let frame = 0; frame < frames; frame++) {
    programs.push([]);
    const scores = tf.tidy(() => {
      let layer = tf.slice(image, [0, 1, 1, 0], [1, size, size, 3]);
      for (const filter of [first, second]) layer = tf.relu(tf.conv2d(layer, filter, 1, 'same'));
      layer = tf.reshape(tf.maxPool(layer, 2, 2, 'valid'), [1, -1]);
      return tf.softmax(tf.matMul(layer, dense));
    });
    answer = [...(await scores.data())];
    scores.dispose();
  }
  return {answer, programs};
}
