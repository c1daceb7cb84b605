import { setFlagsFromString } from 'node:v8';
import fc from 'fast-check';
import { DEFAULT_RUNS } from './runs.js';

// Set SEED and RUNS to explore beyond the cases that every run checks.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 20260428), numRuns: Number(process.env.RUNS ?? DEFAULT_RUNS) });

// V8 does this by itself once a process has compiled much code. A run of millions of characters then overflows its stack.
setFlagsFromString('--no-regexp-optimization');
