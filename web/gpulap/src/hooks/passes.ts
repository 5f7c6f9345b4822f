// Hooks for passes and render bundles: stamps, counts of work, and clues to a name.
import {asOwn, own} from '../backend.js';
import {enterEncoder, isSampled, sawUntaggedPass, type Count, type Encoding} from './encoders.js';
import {listed, withMember, type Hook, type Method} from './patch.js';
import {clueAttachment, nameOf} from './resources.js';

type PassEncoder = GPUComputePassEncoder | GPURenderPassEncoder;
type Descriptor = Partial<GPURenderPassDescriptor>;

interface Pass {
  encoding: Encoding;
  /** Their address in C, or 0 if it has a label. */
  clues: number;
  /** Whether it is a compute pass, with stamps that could not be borrowed and no work so far. */
  onlyStamps: boolean;
}

/** Only those in sampled frames. While none is open, a draw costs one comparison. */
const passes = new WeakMap<object, Pass>();
let openPasses = 0;

const bundleDraws = new WeakMap<object, number>();

function passOf(encoder: object): Pass | undefined {
  const pass = passes.get(encoder);
  return pass?.encoding.watched.active && !own.calling ? pass : undefined;
}

function movePass(from: object, to: object): void {
  const pass = passes.get(from);
  passes.delete(from);
  if (pass) passes.set(to, pass);
}

function beginClues({watched}: Encoding, descriptor: Descriptor | undefined): number {
  const clues = descriptor?.label ? 0 : watched.c.beginClues();
  if (!clues || !descriptor) return clues;
  // Any other iterable may have been used up.
  const given = Array.isArray(descriptor.colorAttachments) ? descriptor.colorAttachments : [];
  const colors = (given as (GPURenderPassColorAttachment | null)[]).filter(color => color != null);
  for (const {resolveTarget, view} of colors) {
    clueAttachment(watched, clues, resolveTarget);
    clueAttachment(watched, clues, view);
  }
  clueAttachment(watched, clues, descriptor.depthStencilAttachment?.view, true);
  return clues;
}

/** Babylon.js begins each label with its frame and place, as "[12|3] - ". Each would get a row. */
function steadyLabel(label: unknown): unknown {
  return typeof label === 'string' && label[0] === '['
    ? label.replace(/^\[\d+\|\d+\] - /, '')
    : label;
}

function hasBothEnds(writes: GPURenderPassTimestampWrites): boolean {
  return writes.beginningOfPassWriteIndex !== undefined && writes.endOfPassWriteIndex !== undefined;
}

function beginSampled(
  encoder: GPUCommandEncoder,
  encoding: Encoding,
  render: boolean,
  begin: Method<GPUCommandEncoder, [Descriptor?], PassEncoder>,
  descriptor: Descriptor | undefined
): PassEncoder {
  const {watched, number} = encoding;
  const {c, backend} = watched;
  const theirs = descriptor?.timestampWrites;
  const {borrowing} = encoding;
  if (theirs && borrowing) asOwn(() => backend.borrowed.protect(encoder, borrowing, theirs));
  const inTheWay = Boolean(theirs && !(hasBothEnds(theirs) && c.canBorrowStamps()));
  const recorded = c.beginPass(
    number,
    render,
    watched.name(steadyLabel(descriptor?.label)),
    inTheWay
  );
  if (!recorded) return begin.call(encoder, descriptor);
  const ours = backend.stampsAt(recorded);
  const pass = begin.call(
    encoder,
    ours && !theirs ? withMember(descriptor, 'timestampWrites', ours) : descriptor
  );
  if (ours && theirs)
    backend.borrowed.borrow((encoding.borrowing ??= {slots: [], indices: new Set()}), ours, theirs);
  encoding.inPass = true;
  openPasses++;
  passes.set(pass, {
    encoding,
    clues: beginClues(encoding, descriptor),
    onlyStamps: inTheWay && !render
  });
  if (!render && c.timesWork(number)) {
    // The page's stamps would then span only the first slice.
    if (theirs) c.stopSplitting(number);
    watched.timeDispatches?.(pass as GPUComputePassEncoder, encoder, encoding, {
      asOwn,
      nameOf,
      movePass
    });
  }
  return pass;
}

function hookBegin(hook: Hook, method: string, render: boolean): void {
  hook<GPUCommandEncoder, [Descriptor?], PassEncoder>(
    GPUCommandEncoder.prototype,
    method,
    real =>
      function (...args) {
        const encoding = enterEncoder(this);
        if (!encoding) sawUntaggedPass(this);
        if (!encoding || (render && !args[0])) return real.apply(this, args);
        encoding.passes++;
        if (!isSampled(encoding)) return real.apply(this, args);
        return beginSampled(this, encoding, render, real, args[0]);
      }
  );
}

/** Shows `see` some arguments of each call that was made on a pass in a sampled frame. */
function hookCall(
  hook: Hook,
  owner: object,
  method: string,
  see: (pass: Pass, first: unknown, third: unknown, fourth: unknown) => void
): void {
  hook(
    owner,
    method,
    real =>
      function (...args) {
        const result = real.apply(this, args);
        const pass = openPasses > 0 && passOf(this);
        if (pass) see(pass, args[0], args[2], args[3]);
        return result;
      }
  );
}

function addWork(pass: Pass, kind: Count, count: number): void {
  const {encoding, clues} = pass;
  pass.onlyStamps = false;
  encoding[kind] += count;
  if (clues) encoding.watched.c.clueWork(clues);
}

/** The count is not known if it is in a buffer, or in a bundle from before the hooks. */
function addDraws(pass: Pass, count: number | undefined): void {
  addWork(pass, 'draws', count ?? 1);
  if (count === undefined) addWork(pass, 'uncounted draws', 1);
}

function hookPass(hook: Hook, prototype: PassEncoder): void {
  hookCall(hook, prototype, 'setPipeline', ({encoding: {watched}, clues}, pipeline) => {
    if (clues) watched.c.cluePipeline(clues, nameOf(watched, pipeline as GPURenderPipeline));
  });
  hookCall(hook, prototype, 'pushDebugGroup', ({encoding: {watched}, clues}, label) => {
    if (clues) watched.c.cluePush(clues, watched.name(label));
  });
  hookCall(hook, prototype, 'popDebugGroup', ({encoding: {watched}, clues}) => {
    if (clues) watched.c.cluePop(clues);
  });
  for (const method of Object.keys(prototype)) {
    const kind = /^dispatch/.test(method) ? 'dispatches' : /^draw/.test(method) && 'draws';
    if (kind) hookCall(hook, prototype, method, pass => addWork(pass, kind, 1));
    if (/^multiDraw/.test(method))
      hookCall(hook, prototype, method, (pass, _, most, countBuffer) =>
        addDraws(pass, countBuffer ? undefined : Number(most))
      );
  }
  hook(
    prototype,
    'end',
    real =>
      function () {
        real.call(this);
        const pass = openPasses > 0 && !own.calling && passes.get(this);
        if (!pass) return;
        const {encoding, clues} = pass;
        passes.delete(this);
        openPasses--;
        encoding.inPass = false;
        const {watched, number} = encoding;
        if (!watched.active) return;
        if (pass.onlyStamps) watched.c.sawEmptyPass(number);
        // Some engines label a pass only once it has begun.
        watched.c.endPass(number, clues, watched.name(clues ? this.label : ''));
      }
  );
}

function hookBundles(hook: Hook): void {
  const {prototype} = GPURenderBundleEncoder;
  for (const method of Object.keys(prototype).filter(name => name.startsWith('draw')))
    hook(
      prototype,
      method,
      real =>
        function (...args) {
          real.apply(this, args);
          bundleDraws.set(this, (bundleDraws.get(this) ?? 0) + 1);
        }
    );
  hook<GPURenderBundleEncoder, unknown[], GPURenderBundle>(
    prototype,
    'finish',
    real =>
      function (...args) {
        const bundle = real.apply(this, args);
        bundleDraws.set(bundle, bundleDraws.get(this) ?? 0);
        return bundle;
      }
  );
  hook(
    GPURenderPassEncoder.prototype,
    'executeBundles',
    real =>
      function (...args) {
        const pass = openPasses > 0 && args.length > 0 && passOf(this);
        if (!pass) return real.apply(this, args);
        const bundles = listed(args[0]) as GPURenderBundle[];
        real.call(this, bundles);
        return bundles.forEach(bundle => addDraws(pass, bundleDraws.get(bundle)));
      }
  );
}

export function hookPasses(hook: Hook): void {
  hookBegin(hook, 'beginComputePass', false);
  hookBegin(hook, 'beginRenderPass', true);
  hookPass(hook, GPUComputePassEncoder.prototype);
  hookPass(hook, GPURenderPassEncoder.prototype);
  hookBundles(hook);
}
