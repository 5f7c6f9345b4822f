// Gives tests the manual's blocks of code, by the names that tests/docs/block.sh lists.
import {execFileSync} from 'node:child_process';
import {fileURLToPath} from 'node:url';

const script = fileURLToPath(new URL('../../tests/docs/block.sh', import.meta.url));

export const block = name => execFileSync(script, [name], {encoding: 'utf8'});
