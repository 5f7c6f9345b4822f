// What a row ran, and totals by kernel.
import {html, nothing, type TemplateResult} from 'lit';
import type {Kernel, Pipeline, Rates, Scope, Shader, Work} from './data.js';
import {DASH, bytes, count, counted, duration, label, percent} from './format.js';
import type {PartView} from './panel.js';
import './source.js';
import {card, facts, meter, note, some, type Fact} from './widgets.js';

const LISTED_KERNELS = 8;

const listed = (parts: (string | number | false | null)[]): string =>
  parts.filter(Boolean).join(', ');

/** Its name, and its shader's if that adds something. */
export const titleOf = ({name, shader_name}: Pick<Scope, 'name'> & Partial<Scope>): string =>
  label(name) + (shader_name ? ` [${label(shader_name)}]` : '');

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
    ['An invocation takes', each(rates.ns_per_invocation)],
    ['A pixel takes', each(rates.ns_per_pixel)],
    [
      'Bandwidth',
      rates.bytes_per_second === null
        ? rates.withheld_text && `${DASH} ${rates.withheld_text}`
        : `${bytes(rates.bytes_per_second)}/s, ${percent(rates.bandwidth_share ?? 0)} of a copy’s, if each bound byte moves once`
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

const renderShader = ({id, name, language, source}: Shader, open: boolean): TemplateResult =>
  html`<details class="shader" ?open=${open}>
    <summary>${name ? label(name) : 'Shader'} <span class="aside">${language} ${id}</span></summary>
    ${
      source === null
        ? note('Its source was left out.')
        : language === 'spirv-hex'
          ? note(`It is a module of ${bytes(source.length / 2)} with no source in it.`)
          : html`<gpulap-source .source=${source} .language=${language}></gpulap-source>`
    }
  </details>`;

export function renderWork(view: PartView, scope: Scope): TemplateResult {
  const {work, rates, pipelines} = scope;
  if (!work || !rates) return card(titleOf(scope), note('Nothing is known of what it ran.'));
  const shaders = view.shaders.filter(({id}) => scope.shaders.includes(id));
  return card(
    titleOf(scope),
    [
      facts([
        ['Calls', count(scope.calls)],
        ...amountsOf(work),
        ...ratesOf(rates),
        ['Pipelines', some(pipelines.map(describePipeline), 6)],
        ['Note', !scope.pipelines_complete && 'It ran pipelines that are not listed.']
      ]),
      shaders.map(shader => renderShader(shader, shaders.length === 1))
    ],
    html`<span class="aside end">${work.varies ? 'medians: its calls differ' : 'each call'}</span>`
  );
}

/** Nothing where each kernel has one row, since the rows then say it all. */
export function renderKernels({kernels}: PartView): TemplateResult | typeof nothing {
  if (kernels.every(({scopes}) => scopes.length < 2)) return nothing;
  const row = ({name, share, estimate, partial, scopes}: Kernel): TemplateResult =>
    html`<li>
      <span class="name"><span class="label" title=${label(name)}>${label(name)}</span></span>
      ${meter((share ?? 0) / (kernels[0]?.share || 1), 'compute')}
      <span
        >${share === null ? DASH : (partial ? '≥ ' : '') + (estimate ? '~' : '') + percent(share)}</span
      >
      <span class="aside">${counted(scopes.length, 'row')}</span>
    </li>`;
  const more = kernels.length - LISTED_KERNELS;
  return card(
    'By kernel',
    html`<ol class="shares">
        ${kernels.slice(0, LISTED_KERNELS).map(row)}
      </ol>
      ${more > 0 ? note(`${count(more)} more take less.`) : nothing}`,
    html`<span class="aside end">share of frame time, across passes</span>`
  );
}
