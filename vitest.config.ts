import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/seed.ts'],
    globalSetup: ['test/build.ts'],
    // No test leaves state behind, so the files share their workers, and the code that those have warmed up.
    isolate: false,
    maxWorkers: '100%',
    // Generous, so that a slow machine fails no test.
    testTimeout: 120_000,
    coverage: { include: ['src'] },
  },
});
