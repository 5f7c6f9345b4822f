// Hooks for command encoders: what each holds, until it is submitted.
import {own} from '../own.js';
import type {Borrowing} from '../borrowed.js';
import type {Lease} from '../leases.js';
import {Latest} from '../tags.js';
import {ownerOf, type Watched} from '../watched.js';
import type {Hook} from './patch.js';
import {beginWork} from './ticks.js';

export interface Encoding {
  watched: Watched;
  /** By which C knows the encoder, and then its command buffer. */
  readonly number: number;
  /** Whether C is told of it. The frame in which it gets its first scope settles that. */
  sampled?: boolean;
  /** Whether its passes can have their stamps from a lease, and so far all have. */
  leasing: boolean;
  lease?: Lease;
  passes: number;
  dispatches: number;
  draws: number;
  /** Calls that made a number of draws that cannot be known. */
  uncountedDraws: number;
  inPass: boolean;
  inCopies: boolean;
  borrowing?: Borrowing;
}

const encoders = new Latest<Encoding>();
/** By command buffer, until it is submitted. */
export const finished = new Latest<Encoding>();

function usable(encoder: GPUCommandEncoder): Encoding | undefined {
  const encoding = encoders.get(encoder);
  return encoding?.watched.active && !encoding.inPass && !own.calling ? encoding : undefined;
}

export function isSampled(encoding: Encoding | undefined): encoding is Encoding & {sampled: true} {
  if (encoding && encoding.sampled === undefined) {
    encoding.sampled = encoding.watched.timing;
    encoding.leasing = encoding.watched.leasing;
  }
  return encoding?.sampled === true;
}

function beginScope({watched, number}: Encoding, copy: boolean, label = ''): void {
  watched.rest.soon(() => watched.c.beginScope(number, copy, watched.name(label)));
}

function endScope({watched, number}: Encoding, copy: boolean): void {
  watched.rest.soon(() => watched.c.endScope(number, copy));
}

/** For a call that is no copy, on an encoder that is timed and in a state to take it. */
export function enterEncoder(encoder: GPUCommandEncoder): Encoding | undefined {
  const encoding = usable(encoder);
  if (encoding?.inCopies) {
    encoding.inCopies = false;
    endScope(encoding, true);
  }
  return encoding;
}

export function beginGroup(encoder: GPUCommandEncoder, name: unknown): void {
  const encoding = enterEncoder(encoder);
  if (isSampled(encoding)) beginScope(encoding, false, String(name));
}

export function endGroup(encoder: GPUCommandEncoder): void {
  const encoding = enterEncoder(encoder);
  if (encoding?.sampled) endScope(encoding, false);
}

function finishSampled(
  encoder: GPUCommandEncoder,
  encoding: Encoding,
  descriptor: GPUCommandBufferDescriptor | undefined
): void {
  const {watched, number, lease} = encoding;
  const {backend, rest} = watched;
  if (isSampled(encoding) && encoding.leasing && watched.leasing) {
    if (lease) encoder.resolveQuerySet(lease.querySet, lease.first, lease.used, lease.buffer, 0);
    return rest.soon(() => watched.c.finish(number, 0), rest.latestMs);
  }
  if (encoding.borrowing) backend.fetchBorrowed(number, encoder, encoding.borrowing);
  return backend.finish(number, encoder, watched.fenced ? descriptor?.label || encoder.label : '');
}

function hookFinish(hook: Hook): void {
  type Args = [GPUCommandBufferDescriptor?];
  hook<GPUCommandEncoder, Args, GPUCommandBuffer>(
    GPUCommandEncoder.prototype,
    'finish',
    real =>
      function (...args) {
        const encoding = enterEncoder(this);
        // A finish that fails ends the encoder too.
        encoders.take(this);
        if (!encoding) return real.apply(this, args);
        // One with no scope is left unsettled in an unsampled frame, so that it spoils no other.
        if (encoding.sampled ?? encoding.watched.timing) finishSampled(this, encoding, args[0]);
        const commands = real.apply(this, args);
        finished.add(commands, encoding);
        return commands;
      }
  );
}

export function hookEncoders(hook: Hook): void {
  const {prototype} = GPUCommandEncoder;
  hook<GPUDevice, unknown[], GPUCommandEncoder>(
    GPUDevice.prototype,
    'createCommandEncoder',
    real =>
      function (...args) {
        const encoder = real.apply(this, args);
        const watched = ownerOf(this);
        if (!watched) return encoder;
        if (!watched.untold) beginWork(watched);
        encoders.add(encoder, {
          watched,
          number: watched.backend.newNumber(),
          sampled: undefined,
          leasing: false,
          lease: undefined,
          passes: 0,
          dispatches: 0,
          draws: 0,
          uncountedDraws: 0,
          inPass: false,
          inCopies: false,
          borrowing: undefined
        });
        return encoder;
      }
  );
  hook(
    prototype,
    'pushDebugGroup',
    real =>
      function (...args) {
        real.apply(this, args);
        beginGroup(this, args[0]);
      }
  );
  hook(
    prototype,
    'popDebugGroup',
    real =>
      function () {
        real.call(this);
        endGroup(this);
      }
  );
  // A run of copies is one scope. No stamp can time it, but the report shows that it is there.
  for (const method of Object.keys(prototype).filter(name => /^(copy|clear)/.test(name)))
    hook(
      prototype,
      method,
      real =>
        function (...args) {
          const encoding = usable(this);
          if (isSampled(encoding) && !encoding.inCopies) {
            encoding.inCopies = true;
            beginScope(encoding, true);
          }
          return real.apply(this, args);
        }
    );
  hookFinish(hook);
}
