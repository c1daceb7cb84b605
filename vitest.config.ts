import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/seed.ts'],
    // Generous, so that a slow machine fails no test.
    testTimeout: 120_000,
    coverage: { include: ['src'] },
  },
});
