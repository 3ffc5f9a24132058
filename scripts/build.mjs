import { rmSync } from 'node:fs';

rmSync('dist', { recursive: true, force: true });
await import('./compile-library.mjs');
await import('./bundle-commands.mjs');
await import('./bundle-stores.mjs');
await import('./bundle-runner.mjs');
