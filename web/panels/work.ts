// What a pass ran: its work, its pipelines and its shaders.
import {html, nothing, type ReactiveControllerHost, type TemplateResult} from 'lit';
import {repeat} from 'lit/directives/repeat.js';
import type {Pipeline, Rates, Scope, Shader, Work} from './data.js';
import {DASH, bytes, count, counted, duration, label, percent} from './format.js';
import type {PartView} from './panel.js';
import './source.js';
import {card, facts, note, some, type Fact} from './widgets.js';

const listed = (parts: (string | number | false | null)[]): string =>
  parts.filter(Boolean).join(', ');

function amountsOf(work: Work): Fact[] {
  const amount = (value: number | null, words = count): string | false =>
    value === null ? 'unknown' : value > 0 && words(value);
  return [
    ['Dispatches', amount(work.dispatches)],
    ['Workgroups', amount(work.workgroups)],
    ['Invocations', amount(work.invocations)],
    ['Draws', amount(work.draws)],
    ['Vertices', amount(work.vertices)],
    ['Instances', amount(work.instances)],
    ['Triangles', amount(work.triangles)],
    ['Indirect calls', amount(work.indirect_calls)],
    ['Pixels', amount(work.pixels)],
    ['Buffers bound', amount(work.buffer_bytes, bytes)],
    ['Textures bound', amount(work.texture_bytes, bytes)],
    ...work.attachments.map(
      ({type, format, width, height, layers, samples}): Fact => [
        'Attachment',
        listed([
          type,
          format,
          width && `${width}×${height}`,
          (layers ?? 1) > 1 && `${layers} layers`,
          (samples ?? 1) > 1 && `${samples} samples`
        ])
      ]
    )
  ];
}

function ratesOf(rates: Rates): Fact[] {
  const each = (ns: number | null): string | null =>
    ns === null
      ? null
      : (ns < 0.9995
          ? `${Number((1000 * ns).toPrecision(3))} ps`
          : ns < 99.95
            ? `${Number(ns.toPrecision(3))} ns`
            : duration(ns)) + (rates.uncertainty ? ` ±${Math.ceil(100 * rates.uncertainty)}%` : '');
  return [
    ['Time per invocation', each(rates.ns_per_invocation)],
    ['Time per pixel', each(rates.ns_per_pixel)],
    [
      'Bandwidth',
      rates.bytes_per_second === null
        ? rates.withheld_text && `${DASH} ${rates.withheld_text}`
        : `${bytes(rates.bytes_per_second)}/s, ${percent(rates.bandwidth_share ?? 0)} of copy bandwidth, if each bound byte is read or written once`
    ]
  ];
}

const describePipeline = ({name, workgroup_size, subgroup_size, stages}: Pipeline): string =>
  [
    listed([
      label(name),
      workgroup_size && `workgroups of ${workgroup_size.join('×')}`,
      subgroup_size && `subgroups of ${subgroup_size}`
    ]),
    ...stages.map(stage =>
      listed([
        `↳ ${stage.type ?? 'stage'} ${stage.entry_point ? label(stage.entry_point) : ''}`,
        stage.registers && counted(stage.registers, 'register'),
        stage.shared_bytes && `${bytes(stage.shared_bytes)} of shared memory`,
        stage.code_bytes && `${bytes(stage.code_bytes)} of code`,
        stage.overrides && `with ${label(stage.overrides)}`
      ])
    )
  ].join('\n');

export function renderWork(scope: Scope): TemplateResult | typeof nothing {
  const {work, rates, pipelines} = scope;
  if (!work || !rates) return nothing;
  return card(
    'What it ran',
    facts([
      ...amountsOf(work),
      ...ratesOf(rates),
      ['Pipelines', some(pipelines.map(describePipeline))],
      ['Note', !scope.pipelines_complete && (pipelines.length ? 'This pass also ran pipelines that are not listed.' : 'This pass’s pipelines and shaders were not recorded.')]
    ]),
    html`<span class="aside end">${work.varies ? 'medians, since the calls differ' : 'in each call'}</span>`
  );
}

function renderSource({language, source}: Shader): TemplateResult {
  if (source === null) return note('This shader’s source was left out.');
  if (language === 'spirv-hex')
    return note(`This SPIR-V module (${bytes(source.length / 2)}) contains no source.`);
  return html`<gpulap-source .source=${source} .language=${language}></gpulap-source>`;
}

/** The stages of these pipelines that the shader serves. */
function usesOf({id, name: own}: Shader, pipelines: Pipeline[]): string[] {
  const uses = pipelines.flatMap(({name, stages}) =>
    stages
      .filter(stage => stage.shader === id)
      .map(({type}) => (pipelines.length > 1 && name && name !== own ? `${type} stage of ${label(name)}` : `${type} stage`))
  );
  return [...new Set(uses)];
}

/** A pass's shaders. A pass may have hundreds, so only those that are unfolded get highlighted. */
export class Shaders {
  #host: ReactiveControllerHost;
  /** The reader's choices, by the shaders' ids. */
  #unfolded = new Map<string, boolean>();

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  #renderOne(shader: Shader, scope: Scope, isMain: boolean): TemplateResult {
    const {id, name, language} = shader;
    const open = this.#unfolded.get(id) ?? isMain;
    const toggle = (event: Event): void => {
      this.#unfolded.set(id, (event.target as HTMLDetailsElement).open);
      this.#host.requestUpdate();
    };
    const [use, ...others] = usesOf(shader, scope.pipelines);
    const about = [use && use + (others.length ? ` and ${others.length} more` : ''), language, id];
    return html`<details class="shader" ?open=${open} @toggle=${toggle}>
      <summary>
        ${name ? label(name) : 'Shader'} <span class="aside">${about.filter(Boolean).join(' · ')}</span>
      </summary>
      ${open ? renderSource(shader) : nothing}
    </details>`;
  }

  render(view: PartView, scope: Scope): TemplateResult | typeof nothing {
    const ids = new Set(scope.shaders);
    const shaders = view.shaders.filter(({id}) => ids.has(id));
    if (!shaders.length) return nothing;
    // A render pass does most of its work in a fragment shader.
    const main = scope.pipelines.flatMap(({stages}) => stages).find(({type}) => type !== 'vertex');
    const mainId = main?.shader ?? shaders[0]?.id;
    shaders.sort((a, b) => Number(b.id === mainId) - Number(a.id === mainId));
    return card(
      shaders.length > 1 ? 'Shaders' : 'Shader',
      repeat(shaders, ({id}) => id, shader => this.#renderOne(shader, scope, shader.id === mainId)),
      html`<span class="aside">${shaders.length > 1 ? count(shaders.length) : nothing}</span>`
    );
  }
}
