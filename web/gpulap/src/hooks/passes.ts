// Hooks for the two ends of a pass: its stamps, and then its name and what it ran.
import {asOwn, own} from '../own.js';
import {attachmentsOf, pixelsOf, type Attachment} from '../setups.js';
import {Workload} from '../workload.js';
import {enterEncoder, isSampled, type Encoding} from './encoders.js';
import {withMember, type Hook, type Method} from './patch.js';
import {volumeOf, workloads} from './work.js';

type PassEncoder = GPUComputePassEncoder | GPURenderPassEncoder;
type Descriptor = Partial<GPURenderPassDescriptor>;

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
    workloads.delete(from);
    workloads.add(to, this);
  }

  end(): void {
    const {encoding, watched, attachments} = this;
    encoding.inPass = false;
    if (!watched.active) return;
    encoding.dispatches += this.dispatches;
    encoding.draws += this.draws + this.uncountedDraws;
    encoding.uncountedDraws += this.uncountedDraws;
    if (this.isStampedApart && !attachments && this.dispatches === 0)
      watched.c.sawEmptyPass(encoding.number);
    this.tell(attachments && pixelsOf(attachments));
    const setup = watched.setups.of(this, attachments ?? []);
    watched.c.endPass(
      encoding.number,
      setup,
      !this.clues,
      this.label ? watched.name(this.label) : 0
    );
  }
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
    ours && !theirs ? withMember(descriptor, 'timestampWrites', ours) : descriptor
  );
  if (ours && theirs)
    backend.borrowed.borrow((encoding.borrowing ??= {slots: [], indices: new Set()}), ours, theirs);
  encoding.inPass = true;
  const attachments = render && descriptor ? attachmentsOf(descriptor) : undefined;
  const pass = new Pass(encoding, Boolean(label), attachments, inTheWay);
  workloads.add(made, pass);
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
        return beginSampled(this, encoding, render, real, args[0]);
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
        const pass = workloads.get(this) as Pass | undefined;
        if (!pass || own.calling) return;
        workloads.delete(this);
        pass.end();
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
