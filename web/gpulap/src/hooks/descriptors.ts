// Gives a pass's descriptor gpulap's stamps, without writing to it.
import {withMember} from './patch.js';

export type Descriptor = Partial<GPURenderPassDescriptor>;

function copyOf(given: Descriptor, timestampWrites?: GPURenderPassTimestampWrites): Descriptor {
  return {
    label: given.label,
    colorAttachments: given.colorAttachments,
    depthStencilAttachment: given.depthStencilAttachment,
    occlusionQuerySet: given.occlusionQuerySet,
    maxDrawCount: given.maxDrawCount,
    timestampWrites
  };
}

/** By kind of pass: whether the browser reads a member that the copy lacks; once that is known. */
const readsMore: (boolean | undefined)[] = [];

/** The copy is by far the fastest way, so the first pass of each kind shows whether it will do. */
export function withStamps(
  given: Descriptor | undefined,
  render: boolean,
  stamps: GPURenderPassTimestampWrites
): Descriptor {
  return readsMore[+render] === false
    ? copyOf(given ?? {}, stamps)
    : watchReads(withMember(given, 'timestampWrites', stamps), +render);
}

function watchReads(descriptor: Descriptor, kind: number): Descriptor {
  const get = (_: object, key: keyof Descriptor): unknown => {
    readsMore[kind] ||= !(key in copyOf({}));
    return descriptor[key];
  };
  return new Proxy(descriptor, {get});
}
