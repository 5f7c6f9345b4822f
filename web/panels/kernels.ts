// Totals by kernel, across all the passes that run it.
import {html, nothing, type TemplateResult} from 'lit';
import type {Kernel} from './data.js';
import {DASH, count, duration, percent} from './format.js';
import {passLink} from './links.js';
import type {PartView, Pass} from './panel.js';
import type {Column, Row, Table} from './table.js';
import {meter} from './widgets.js';

const NAMED_PASSES = 3;

export type KernelRow = Row & Kernel & {passes: Pass[]};

/** Costliest first. */
export const passesOf = (view: PartView, {scopes}: Kernel): Pass[] =>
  scopes
    .flatMap(index => view.scopes[index - view.firstScope] ?? [])
    .sort((a, b) => (b.share ?? 0) - (a.share ?? 0));

function renderUses(passes: Pass[]): unknown {
  if (!passes.length) return 'only in passes that run other kernels too';
  const links = passes.slice(0, NAMED_PASSES).map((pass, at) => [at ? ', ' : 'in ', passLink(pass)]);
  return [links, passes.length > NAMED_PASSES ? ` and ${count(passes.length - NAMED_PASSES)} more` : ''];
}

const signsOf = ({partial, estimate}: Kernel): string => (partial ? '≥ ' : '') + (estimate ? '~' : '');

function columnsOf(): Column<KernelRow>[] {
  return [
    {title: 'Passes', priority: 'medium', value: row => row.scopes.length, cell: row => count(row.scopes.length)},
    {title: 'Calls', priority: 'low', value: row => row.calls, cell: row => count(row.calls)},
    {
      title: 'Share',
      value: row => row.share,
      cell: row =>
        row.share === null
          ? DASH
          : html`<span class="gauge share"
              >${meter(row.share, 'compute')}${signsOf(row)}${percent(row.share)}</span
            >`
    },
    {
      title: 'Mean per frame',
      value: row => row.ns_per_frame,
      cell: row => (row.ns_per_frame === null ? DASH : signsOf(row) + duration(row.ns_per_frame))
    }
  ];
}

const isOnePass = ({name}: Kernel, passes: Pass[]): boolean => passes.length === 1 && passes[0]?.name === name;

/** False if no kernel has a time, or if each is one pass of the same name. */
export const hasKernels = (view: PartView): boolean =>
  view.kernels.some(kernel => kernel.share !== null && !isOnePass(kernel, passesOf(view, kernel)));

export function renderKernels(
  view: PartView,
  table: Table<KernelRow>,
  open: (pass: Pass) => void
): TemplateResult | typeof nothing {
  if (!hasKernels(view)) return nothing;
  const rows = view.kernels.map((kernel): KernelRow => {
    const passes = passesOf(view, kernel);
    return {...kernel, passes, remark: isOnePass(kernel, passes) ? undefined : renderUses(passes)};
  });
  return table.render({
    title: 'By kernel',
    noun: 'kernels',
    rows,
    columns: columnsOf(),
    opens: row => row.passes.length > 0,
    open: ({passes: [costliest]}) => costliest && open(costliest)
  });
}
