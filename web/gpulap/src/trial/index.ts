// A page's or a script's part in a run with edited shaders, or in a checking run. Only the command
// loads this folder.
import {useDeviceHooks} from '../hooks/index.js';
import {hookSet} from '../hooks/patch.js';
import {Watched} from '../watched.js';
import type {Message, News, Trial} from './messages.js';
import {hookPasses} from './passes.js';
import {finishPictures, hookPictures} from './pictures.js';
import {seedRandom} from './replay.js';
import {Stream} from './stream.js';
import {Swaps} from './swaps.js';
import {hookTransfers, stepsOf} from './transfers.js';

/** Call it before the program's own code runs. The result sends all that is still to come. */
export function joinTrial(
  {edits, checksOutputs}: Trial,
  realm: string,
  send: (json: string) => unknown
): () => Promise<unknown> {
  let [sent, devices] = [0, 0];
  let taken: unknown;
  const tell = (news: News): void => {
    taken = send(JSON.stringify([realm, ++sent, news] satisfies Message));
  };
  const swaps = edits.length > 0 ? new Swaps(edits, text => tell({kind: 'report', text})) : undefined;
  // The profiler's hooks are kept in place, so that these are always over them.
  const useHooks = hookSet(hook => {
    useDeviceHooks();
    swaps?.install(hook);
    if (!checksOutputs) return;
    hookPasses(hook, edits, stepsOf);
    hookTransfers(hook);
    hookPictures(hook);
  });
  hookSet(hook => {
    if (checksOutputs) seedRandom(hook);
    hook<Watched, [boolean], Promise<void>>(
      Watched.prototype,
      'begin' satisfies keyof Watched,
      real =>
        async function (...args) {
          await real.apply(this, args);
          const device = devices++;
          useHooks();
          swaps?.add(this);
          if (checksOutputs) new Stream(this, news => tell({...news, device}));
        }
    );
  })();
  return async () => {
    await Promise.all([...(swaps?.pending ?? []), finishPictures()]);
    return taken;
  };
}
