import {runJob} from './job.js';

postMessage(await runJob());
