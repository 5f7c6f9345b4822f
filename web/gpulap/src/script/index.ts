// The package under Node.js and Deno. It is also what `gpulap record` loads ahead of a script.
import {recordIfAsked} from './recorded.js';

export * from '../index.js';

recordIfAsked();
