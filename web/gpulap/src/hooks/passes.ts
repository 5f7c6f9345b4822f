// Hooks for the two ends of a pass: its stamps, and then its name and what it ran.
import {asOwn, own} from '../own.js';
import {attachmentsOf, pixelsOf, type Attachment} from '../setups.js';
import {Workload} from '../workload.js';
import {withStamps, type Descriptor} from './descriptors.js';
import {enterEncoder, isSampled, type Encoding} from './encoders.js';
import type {Hook, Method} from './patch.js';
import {volumeOf, workloads} from './work.js';

type PassEncoder = GPUComputePassEncoder | GPURenderPassEncoder;

/** One in a sampled frame. */
export class Pass extends Workload {
  /** One that it was given after it had begun, as some engines do. */
  label = '';

  constructor(
    readonly encoding: Encoding,
    hasLabel: boolean,
    /** Undefined for a compute pass. */
    readonly attachments: Attachment[] | undefined,
    /** Whether it has stamps of the page's that could not be borrowed. */
    readonly isStampedApart: boolean
  ) {
    super(encoding.watched, hasLabel ? undefined : []);
  }

  /** Hands C the dispatch that is about to be made, alone. Gives the address of its setup. */
  describeDispatch(grid: [number, number?, number?] | undefined): number {
    const work = new Workload(this.watched);
    work.pipeline = this.pipeline;
    work.bound = this.bound;
    work.dispatch(grid && volumeOf(...grid));
    work.tell();
    return this.watched.setups.of(work, []);
  }

  /** Its calls now come on another encoder. */
  move(from: object, to: object): void {
    workloads.take(from);
    workloads.add(to, this);
  }

  end(): void {
    const {encoding, watched} = this;
    encoding.inPass = false;
    if (!watched.active) return;
    encoding.dispatches += this.dispatches;
    encoding.draws += this.draws + this.uncountedDraws;
    encoding.uncountedDraws += this.uncountedDraws;
    watched.rest.soon(() => this.#tellEnd());
  }

  #tellEnd(): void {
    const {encoding, watched, attachments, label} = this;
    const {c} = watched;
    if (this.isStampedApart && !attachments && this.dispatches === 0)
      c.sawEmptyPass(encoding.number);
    this.tell(attachments && pixelsOf(attachments));
    const setup = watched.setups.of(this, attachments ?? []);
    c.endPass(encoding.number, setup, !this.clues, label ? watched.name(label) : 0);
  }
}

function hasBothEnds(writes: GPURenderPassTimestampWrites): boolean {
  return writes.beginningOfPassWriteIndex !== undefined && writes.endOfPassWriteIndex !== undefined;
}

type Begin = Method<GPUCommandEncoder, [Descriptor?], PassEncoder>;

function follow(
  made: PassEncoder,
  encoding: Encoding,
  render: boolean,
  descriptor: Descriptor | undefined,
  isStampedApart: boolean
): Pass {
  const attachments = render && descriptor ? attachmentsOf(descriptor) : undefined;
  const pass = new Pass(encoding, Boolean(descriptor?.label), attachments, isStampedApart);
  encoding.inPass = true;
  workloads.add(made, pass);
  return pass;
}

/** Undefined if C must be asked for the stamps, of this pass and of the rest in its encoder. */
function beginLeased(
  encoder: GPUCommandEncoder,
  encoding: Encoding,
  render: boolean,
  begin: Begin,
  descriptor: Descriptor | undefined
): PassEncoder | undefined {
  const {watched, number} = encoding;
  const lease =
    encoding.leasing && watched.leasing && !descriptor?.timestampWrites
      ? (encoding.lease ?? watched.leases.take())
      : undefined;
  if (!lease || lease.used === lease.slots) return void (encoding.leasing = false);
  const {querySet, first, used} = lease;
  const label = String(descriptor?.label ?? '');
  const stamps = {
    querySet,
    beginningOfPassWriteIndex: first + used,
    endOfPassWriteIndex: first + used + 1
  };
  encoding.lease = lease;
  lease.used += 2;
  watched.rest.soon(() => {
    const {c} = watched;
    c.useLease(number, lease.page, lease.readback, used);
    c.beginPass(number, render, label ? watched.name(label) : 0, false);
  });
  const made = begin.call(encoder, withStamps(descriptor, render, stamps));
  follow(made, encoding, render, descriptor, false);
  return made;
}

function beginSampled(
  encoder: GPUCommandEncoder,
  encoding: Encoding,
  render: boolean,
  begin: Begin,
  descriptor: Descriptor | undefined
): PassEncoder {
  const {watched, number, borrowing} = encoding;
  const {c, backend} = watched;
  const theirs = descriptor?.timestampWrites;
  const label = descriptor?.label;
  if (theirs && borrowing) asOwn(() => backend.borrowed.protect(encoder, borrowing, theirs));
  const inTheWay = Boolean(theirs && !(hasBothEnds(theirs) && c.canBorrowStamps()));
  const recorded = c.beginPass(number, render, label ? watched.name(label) : 0, inTheWay);
  if (!recorded) return begin.call(encoder, descriptor);
  const ours = backend.stampsAt(recorded);
  const made = begin.call(
    encoder,
    ours && !theirs ? withStamps(descriptor, render, ours) : descriptor
  );
  if (ours && theirs)
    backend.borrowed.borrow((encoding.borrowing ??= {slots: [], indices: new Set()}), ours, theirs);
  const pass = follow(made, encoding, render, descriptor, inTheWay);
  if (!render && watched.timeDispatches && c.timesWork(number)) {
    // The page's stamps would then span only the first slice.
    if (theirs) c.stopSplitting(number);
    watched.timeDispatches(made as GPUComputePassEncoder, encoder, pass, asOwn);
  }
  return made;
}

function hookBegin(hook: Hook, method: string, render: boolean): void {
  hook<GPUCommandEncoder, [Descriptor?], PassEncoder>(
    GPUCommandEncoder.prototype,
    method,
    real =>
      function (...args) {
        const encoding = enterEncoder(this);
        if (!encoding || (render && !args[0])) return real.apply(this, args);
        encoding.passes++;
        if (!isSampled(encoding)) return real.apply(this, args);
        return (
          beginLeased(this, encoding, render, real, args[0]) ??
          beginSampled(this, encoding, render, real, args[0])
        );
      }
  );
}

function hookEnd(hook: Hook, prototype: PassEncoder): void {
  hook(
    prototype,
    'end',
    real =>
      function () {
        real.call(this);
        if (!own.calling) (workloads.take(this) as Pass | undefined)?.end();
      }
  );
  hook(
    prototype,
    'label',
    real =>
      function (label) {
        real.call(this, label);
        const pass = workloads.get(this) as Pass | undefined;
        if (pass?.clues) pass.label = this.label;
      },
    'set'
  );
}

export function hookPasses(hook: Hook): void {
  hookBegin(hook, 'beginComputePass', false);
  hookBegin(hook, 'beginRenderPass', true);
  hookEnd(hook, GPUComputePassEncoder.prototype);
  hookEnd(hook, GPURenderPassEncoder.prototype);
}
