#!/usr/bin/env node
import { existsSync } from 'node:fs';

// A clone has no compiled code until its first build.
if (!existsSync(new URL('./dist/lib/cli/main.js', import.meta.url))) await import('./scripts/build.mjs');

const { main } = await import('./dist/lib/cli/main.js');
process.exitCode = await main(process.argv.slice(2));
