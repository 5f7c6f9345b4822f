import {hookEncoders} from './encoders.js';
import {hookErrorScopes} from './errors.js';
import {hookObjects} from './objects.js';
import {hookPasses} from './passes.js';
import {hookSet} from './patch.js';
import {hookPipelines} from './pipelines.js';
import {hookQueue} from './queue.js';
import {hookTicks} from './ticks.js';
import {hookWork} from './work.js';

/** All the hooks that a timed device needs. */
export const useDeviceHooks = hookSet((hook, undos) => {
  hookObjects(hook);
  hookPipelines(hook);
  hookEncoders(hook);
  hookPasses(hook);
  hookWork(hook);
  hookQueue(hook);
  hookErrorScopes(hook);
  hookTicks(hook, undos);
});
