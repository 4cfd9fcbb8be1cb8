import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/**/*.test.ts', 'examples/*.test.ts'],
    // The first run downloads models and builds their graphs.
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
