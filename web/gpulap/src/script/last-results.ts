// A script often exits, or destroys its device, as soon as its last wait is over. The stamps of that
// work are read a moment later, so a wait for all of the queue is made to cover them too.
import {own} from '../own.js';
import type {Hook} from '../hooks/patch.js';
import type {Classes} from '../host.js';

interface Submit {
  queue: GPUQueue;
  /** The buffers that it copies to. To map any other is to wait for less than all. */
  buffers: unknown[];
  /** Settles when the newest stamps on its queue have been read. */
  stamps?: Promise<unknown>;
}

function covering(answer: Promise<unknown>, stamps?: Promise<unknown>): Promise<unknown> {
  return stamps ? answer.then(result => stamps.then(() => result)) : answer;
}

export function hookWaits(hook: Hook, classes: Classes): void {
  const encoder = classes.GPUCommandEncoder?.prototype;
  /** By encoder, and then by command buffer: the buffers that it copies to. */
  const copiedTo = new WeakMap<object, unknown[]>();
  /** The latest submit, on any device. */
  let latest: Submit | undefined;
  /** gpulap maps a buffer just after a submit of its own. */
  let latestOwn: {queue: GPUQueue} | undefined;

  for (const method of ['copyBufferToBuffer', 'copyTextureToBuffer'])
    hook(
      encoder,
      method,
      real =>
        function (...args) {
          const result = real.apply(this, args);
          const to = typeof args[1] === 'object' ? args[1] : args[2];
          const buffers = copiedTo.get(this) ?? [];
          buffers.push((to as Partial<GPUTexelCopyBufferInfo>).buffer ?? to);
          copiedTo.set(this, buffers);
          return result;
        }
    );
  hook<GPUCommandEncoder, unknown[], GPUCommandBuffer>(
    encoder,
    'finish',
    real =>
      function (...args) {
        const commands = real.apply(this, args);
        const buffers = copiedTo.get(this);
        if (buffers) copiedTo.set(commands, buffers);
        return commands;
      }
  );
  hook(
    classes.GPUQueue?.prototype,
    'submit',
    real =>
      function (...args) {
        real.apply(this, args);
        if (own.calling) {
          latestOwn = {queue: this};
          return;
        }
        const commands = Array.isArray(args[0]) ? (args[0] as object[]) : [];
        const buffers = commands.flatMap(buffer => copiedTo.get(buffer) ?? []);
        latest = {queue: this, buffers, stamps: latest?.queue === this ? latest.stamps : undefined};
      }
  );
  hook<GPUBuffer, unknown[], Promise<unknown>>(
    classes.GPUBuffer?.prototype,
    'mapAsync',
    real =>
      function (...args) {
        const mapped = real.apply(this, args);
        if (latest?.buffers.includes(this)) return covering(mapped, latest.stamps);
        if (own.calling && latest && latest.queue === latestOwn?.queue)
          latest.stamps = mapped.catch(() => {});
        return mapped;
      }
  );
  hook<GPUQueue, [], Promise<unknown>>(
    classes.GPUQueue?.prototype,
    'onSubmittedWorkDone',
    real =>
      function () {
        const done = real.call(this);
        return latest?.queue === this && !own.calling ? covering(done, latest.stamps) : done;
      }
  );
}
