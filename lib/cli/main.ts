#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { repair } from './repair';

process.stdout.write(repair(readFileSync(process.argv[2] ?? 0, 'utf8')));
