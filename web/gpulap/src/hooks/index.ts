import {hookEncoders} from './encoders.js';
import {hookErrorScopes} from './errors.js';
import {hookPasses} from './passes.js';
import {hookSet} from './patch.js';
import {hookQueue} from './queue.js';
import {hookResources} from './resources.js';
import {hookTicks} from './ticks.js';

/** All the hooks that a timed device needs. */
export const useDeviceHooks = hookSet((hook, undos) => {
  hookResources(hook);
  hookEncoders(hook);
  hookPasses(hook);
  hookQueue(hook);
  hookErrorScopes(hook);
  hookTicks(hook, undos);
});
