import {session} from '/gpulap/auto.js';
import {runJob} from './job.js';

postMessage({checksum: await runJob(), recording: await session.recording()});
