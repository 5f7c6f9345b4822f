// Keeps a page that did not ask for timestamps from finding, or using, those that gpulap added.
import {own} from '../own.js';
import {ownerOf} from '../watched.js';
import {hookSet, type Hook} from './patch.js';

export const TIMESTAMPS = 'timestamp-query';

/** By device, and by its features: those that the page should see. */
const shown = new WeakMap<object, Set<string>>();

const shownBy = (object: object): Set<string> | undefined =>
  own.calling ? undefined : shown.get(object);

function hookListing(hook: Hook, features: object | undefined): void {
  for (const name of ['has', 'size', 'keys', 'values', 'entries', 'forEach', Symbol.iterator])
    hook(
      features,
      name,
      real =>
        function (...args) {
          const set = shownBy(this);
          if (!set) return real.apply(this, args);
          const [first, self] = args;
          if (name === 'forEach')
            return set.forEach(each =>
              (first as () => void).apply(self, [each, each, this] as never)
            );
          const member = Reflect.get(set, name) as number | ((key: string) => unknown);
          return typeof member === 'number' ? member : member.call(set, String(first));
        }
    );
}

export function hookFeatures(hook: Hook, device?: object, features?: object): void {
  hookListing(hook, features);
  hook<object, [GPUQuerySetDescriptor?]>(
    device,
    'createQuerySet',
    real =>
      function (...args) {
        const set = shownBy(this);
        // Chromium has a second feature that allows such a set.
        if (set && String(args[0]?.type) === 'timestamp' && ![...set].join().includes(TIMESTAMPS))
          throw new TypeError(
            `Failed to execute 'createQuerySet' on 'GPUDevice': Use of timestamp queries requires the '${TIMESTAMPS}' feature.`
          );
        const made = real.apply(this, args);
        const watched = ownerOf(this);
        if (watched) watched.ledger.otherObjects++;
        return made;
      }
  );
}

export function hideTimestamps(device: GPUDevice): void {
  const set = new Set(device.features);
  set.delete(TIMESTAMPS);
  shown.set(device, set).set(device.features, set);
}

/** For when the browser's own functions are restored: a feature must not appear in mid-run. */
export function keepHiding(device: GPUDevice): void {
  const addPrototype = (object: object): object => {
    const prototype = Object.create(Object.getPrototypeOf(object) as object) as object;
    Object.setPrototypeOf(object, prototype);
    return prototype;
  };
  hookSet(hook => hookFeatures(hook, addPrototype(device), addPrototype(device.features)))();
}
