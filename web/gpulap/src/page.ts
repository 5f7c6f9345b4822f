import template from 'built:page';
import {fillPage} from '../../panels/fill-page.js';
import type {Collector} from './reporting.js';

/** The text of the HTML report. */
export async function makePage(collector: Collector): Promise<string> {
  return fillPage(template, await collector.panelData().text());
}
