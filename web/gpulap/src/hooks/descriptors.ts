// Gives a pass's descriptor gpulap's stamps, without writing to it. A copy of its members by name is
// by far the fastest way, so the first pass of each kind shows which members this browser reads.
import {withMember} from './patch.js';

export type Descriptor = Partial<GPURenderPassDescriptor>;
type Members = Record<PropertyKey, unknown>;

/** For compute passes, and then for render passes. */
const shown = [false, false];
/** Those that it reads, beyond the standard's. */
const novelMembers: PropertyKey[] = [];

function copyOf(given: Descriptor, timestampWrites?: GPURenderPassTimestampWrites): Descriptor {
  const copy: Members = {
    label: given.label,
    colorAttachments: given.colorAttachments,
    depthStencilAttachment: given.depthStencilAttachment,
    occlusionQuerySet: given.occlusionQuerySet,
    maxDrawCount: given.maxDrawCount,
    timestampWrites
  };
  for (let at = 0; at < novelMembers.length; at++) {
    const key = novelMembers[at] as PropertyKey;
    const value = (given as Members)[key];
    if (value !== undefined) copy[key] = value;
  }
  return copy;
}

function watchReads(descriptor: Descriptor, kind: number): Descriptor {
  const get = (_: object, key: PropertyKey): unknown => {
    if (!(key in copyOf({}) || novelMembers.includes(key))) novelMembers.push(key);
    shown[kind] = true;
    return (descriptor as Members)[key];
  };
  return new Proxy(descriptor, {get});
}

export function withStamps(
  given: Descriptor | undefined,
  render: boolean,
  stamps: GPURenderPassTimestampWrites
): Descriptor {
  return shown[+render]
    ? copyOf(given ?? {}, stamps)
    : watchReads(withMember(given, 'timestampWrites', stamps), +render);
}
