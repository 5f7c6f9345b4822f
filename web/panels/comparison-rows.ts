// One comparison, with each row of its view joined to its line.
import type {Comparison, ComparisonData, Line, View, ViewRow} from './comparison-data.js';
import {label} from './format.js';

export interface Pass extends ViewRow {
  line: Line;
  /** Names it in the page's address. */
  key: string;
  /** With its shader's, if that adds something. */
  title: string;
  /** Its verdict, or that it was added or removed. Null if there is no old side. */
  outcome: string | null;
  /** "per frame" or "per run". */
  basis: string;
}

export interface Pair {
  comparison: Comparison;
  view: View;
  frame: Pass;
  passes: Pass[];
  /** Of what the summary is about: a pass, the frame or the counts. */
  outcome: string | null;
}

function pairOf(comparison: Comparison, view: View): Pair {
  const keys = new Set<string>();
  const join = (row: ViewRow): Pass => {
    const line = (row.list !== 'frame' && comparison[row.list][row.index]) || comparison.frame;
    const path = row.group === null ? line.name : `${row.group}/${line.name}`;
    let key = path;
    for (let nth = 2; keys.has(key); nth++) key = `${path}~${nth}`;
    keys.add(key);
    return {
      ...row,
      line,
      key,
      title: label(line.name) + (line.shader_name ? ` [${label(line.shader_name)}]` : ''),
      outcome: row.list === 'added' || row.list === 'removed' ? row.list : (line.verdict ?? null),
      basis: `per ${line.basis ?? comparison.frame.basis}`
    };
  };
  const frame = {...join(view.rows[0]), title: 'The whole frame'};
  const passes = view.rows.slice(1).map(join);
  const lead = passes.find(pass => pass.leads) ?? frame;
  return {comparison, view, frame, passes, outcome: view.counts_lead ?? lead.outcome};
}

export const pairsOf = (data: ComparisonData): Pair[] =>
  data.views.map((view, index) => pairOf(data.others[index - 1] ?? data, view));
