// The process that the hook leaves behind.
import { thisMachine } from '../disk/host.js';
import { runWorker } from './worker.js';

const [trigger = '', root] = process.argv.slice(2);
await runWorker(thisMachine({ root }), JSON.parse(trigger));
