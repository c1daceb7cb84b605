import fc from 'fast-check';

// Set SEED and RUNS to explore beyond the cases that every run checks.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 20260428), numRuns: Number(process.env.RUNS ?? 150) });
