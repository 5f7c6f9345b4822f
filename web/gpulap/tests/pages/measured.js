// The three.js scene, alone or under one profiler, drawing frames on request.
import Stats from 'stats-gl';
import {makeScene} from './three.js';

export async function prepare(way) {
  const session = way.options && (await import('/gpulap/index.js')).watch(way.options);
  const stats = way.stats && new Stats({trackGPU: true});
  const scene = await makeScene({size: 32, meshes: 100, trackTimestamp: Boolean(stats)});
  if (stats) {
    document.body.append(stats.dom);
    await stats.init(scene.renderer);
  }
  const draw = frame => {
    scene.draw(frame);
    if (!stats) return;
    scene.renderer.resolveTimestampsAsync();
    stats.update();
  };
  return {
    async run(frames) {
      // three.js would otherwise go on asking for ticks between turns.
      scene.renderer._animation.start();
      await scene.run(frames, draw);
      scene.renderer._animation.stop();
      await scene.renderer.backend.device.queue.onSubmittedWorkDone();
    },
    describe: async () =>
      session
        ? session
            .summary()
            .then(
              ({frames, detail}) =>
                `${frames.timed} of ${frames.seen} frames timed, detail ${detail}`
            )
        : stats
          ? `last GPU time ${scene.renderer.info.render.timestamp.toFixed(1)} ms`
          : 'the noise of the method'
  };
}
