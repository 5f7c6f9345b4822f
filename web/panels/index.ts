// Importing this defines <gpulap-panels>, and the four that it holds: <gpulap-overview>,
// <gpulap-graph>, <gpulap-trace> and <gpulap-pass>. Give any of them `data`, as often as there is new data.
import {define} from './element.js';
import {OverviewElement} from './overview.js';
import {GraphElement} from './graph.js';
import {PassElement} from './pass.js';
import {TraceElement} from './trace.js';
import {PanelsElement} from './panels.js';

export {GraphElement, OverviewElement, PanelsElement, PassElement, TraceElement};
export type * from './data.js';
export type {FrameChoice} from './overview.js';
export type {ViewState} from './state.js';

declare global {
  interface HTMLElementTagNameMap {
    'gpulap-overview': OverviewElement;
    'gpulap-graph': GraphElement;
    'gpulap-pass': PassElement;
    'gpulap-trace': TraceElement;
    'gpulap-panels': PanelsElement;
  }
}

define('gpulap-overview', OverviewElement);
define('gpulap-graph', GraphElement);
define('gpulap-pass', PassElement);
define('gpulap-trace', TraceElement);
define('gpulap-panels', PanelsElement);
