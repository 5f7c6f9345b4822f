// The report's view as the fields of an address, and back. A field that makes no sense is ignored.
import type {Fields} from './address.js';
import {tabs, type Range, type Tab, type ViewState} from './state.js';

const wholeFrom = (text = ''): number | undefined =>
  /^\d{1,15}$/.test(text) ? Number(text) : undefined;

function rangeFrom(text = ''): Range | undefined {
  const [, from = NaN, to = NaN] = /^(-?\d{1,15})\.\.(-?\d{1,15})$/.exec(text)?.map(Number) ?? [];
  return from < to ? [from, to] : undefined;
}

const rangeText = (range: Range | undefined): string | undefined =>
  range?.map(Math.round).join('..');

/** The address counts parts from 1, as the picker does. */
export function fieldsOf(state: ViewState): Fields {
  return {
    part: state.part === undefined ? undefined : String(state.part + 1),
    tab: state.tab === 'overview' ? undefined : state.tab,
    frames: rangeText(state.frames),
    list: state.graph === null ? 'passes' : undefined,
    graph: state.graph ?? undefined,
    node: state.node,
    frame: state.frame?.toString(),
    span: state.span,
    clocks: state.combined === undefined ? undefined : state.combined ? 'combined' : 'separate',
    gpu: rangeText(state.gpuZoom),
    cpu: rangeText(state.cpuZoom),
    zoom: rangeText(state.combinedZoom),
    pass: state.pass
  };
}

export function stateFrom(fields: Fields): ViewState {
  const {tab = '', clocks} = fields;
  const part = wholeFrom(fields['part']);
  return {
    part: part ? part - 1 : undefined,
    tab: Object.hasOwn(tabs, tab) ? (tab as Tab) : undefined,
    frames: rangeFrom(fields['frames']),
    graph: fields['list'] === 'passes' ? null : fields['graph'],
    node: fields['node'],
    frame: wholeFrom(fields['frame']),
    span: fields['span'] || undefined,
    combined: clocks === 'combined' ? true : clocks === 'separate' ? false : undefined,
    gpuZoom: rangeFrom(fields['gpu']),
    cpuZoom: rangeFrom(fields['cpu']),
    combinedZoom: rangeFrom(fields['zoom']),
    pass: fields['pass'] || undefined
  };
}
