// What the reader is looking at. The outermost panel owns one ViewState and hands it down. Any
// element within asks for a change with an event, and never keeps a choice of its own.

export const tabs = {overview: 'Overview', graph: 'GPU Graph', trace: 'GPU Trace'};
export type Tab = keyof typeof tabs;

export type Range = readonly [from: number, to: number];

/** Each member is absent until the reader chooses it, and may name something that the data lacks. */
export interface ViewState {
  /** An index among the parts. Otherwise the part that timed most frames. */
  part?: number;
  tab?: Tab;
  /** The key of the pass whose view is open, in front of the tab. */
  pass?: string;
  /** The frame numbers that every chart over the run is zoomed to. */
  frames?: Range;
  /** The id of the graph that GPU Graph shows, or null for the list of passes. */
  graph?: string | null;
  /** The id of the selected node of that graph. */
  node?: string;
  /** The frame in the trace. Otherwise a typical frame, or the latest of live data. */
  frame?: number;
  /** The key of the selected span. */
  span?: string;
  /** Whether both tracks are on the CPU's clock. Otherwise they are if the device is calibrated. */
  combined?: boolean;
  /** The nanoseconds that the GPU's track, the CPU's, or the combined timeline is zoomed to. */
  gpuZoom?: Range;
  cpuZoom?: Range;
  combinedZoom?: Range;
}

declare global {
  interface HTMLElementEventMap {
    'gpulap-view': CustomEvent<ViewState>;
  }
}

/** Asks the panel around `element` to change these members. An undefined member is cleared. */
export function changeView(element: EventTarget, change: ViewState): void {
  element.dispatchEvent(
    new CustomEvent('gpulap-view', {detail: change, bubbles: true, composed: true})
  );
}

/** The state after a change, without the choices that the change makes meaningless. */
export function applyChange(state: ViewState, change: ViewState): ViewState {
  const differs = (member: keyof ViewState): boolean =>
    member in change && change[member] !== state[member];
  const kept: ViewState = differs('part') ? {tab: state.tab} : {...state};
  if ('tab' in change) delete kept.pass;
  if (differs('graph')) delete kept.node;
  const members = Object.entries({...kept, ...change});
  return Object.fromEntries(members.filter(([, value]) => value !== undefined));
}

/**
 * Gives a function that names items by their kind and name, and numbers those that repeat within
 * one parent: `group:frame/render:blur~2`. Such keys outlast a reload and new live data.
 */
export function keyMaker(): (item: {kind: string; name: string}, parentKey?: string) => string {
  const seen = new Map<string, number>();
  return ({kind, name}, parentKey) => {
    const key = `${parentKey ? `${parentKey}/` : ''}${kind}:${name.replace(/[\\/~]/g, '\\$&')}`;
    const ordinal = (seen.get(key) ?? 0) + 1;
    seen.set(key, ordinal);
    return ordinal > 1 ? `${key}~${ordinal}` : key;
  };
}
