// What a node declares, in words.
import type {Graph, GraphNode, Workload} from './data.js';
import {bytes, count, label} from './format.js';
import {some, type Fact} from './widgets.js';

const spaced = (word: string): string => word.replaceAll('-', ' ');

export const resourcesOf = (graph: Graph, node: GraphNode): string =>
  some(
    node.uses.map(({resource: index, access}) => {
      const resource = graph.resources[index];
      return `${label(resource?.id ?? '')}: ${spaced(access)}${resource?.bytes ? `, ${bytes(resource.bytes)}` : ''}`;
    })
  );

export const predecessorsOf = (graph: Graph, node: GraphNode): string =>
  some(
    node.edges.map(({from, resource, kind}) => {
      const about = graph.resources[resource ?? -1];
      return `${label(graph.nodes[from]?.id ?? '')}: ${spaced(kind)}${about ? ` of ${label(about.id)}` : ''}`;
    })
  );

/** Zero says nothing, so it is left out. */
export const workloadOf = (workload: Workload): Fact[] => [
  ['Commands', workload.commands > 0 && count(workload.commands)],
  ['Workgroups', workload.workgroups > 0 && count(workload.workgroups)],
  ['Invocations', workload.invocations > 0 && count(workload.invocations)],
  ['Bytes read', workload.bytes_read > 0 && bytes(workload.bytes_read)],
  ['Bytes written', workload.bytes_written > 0 && bytes(workload.bytes_written)]
];
