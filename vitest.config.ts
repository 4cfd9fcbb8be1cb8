import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/**/*.test.ts', 'examples/*.test.ts'],
    // CGS looks for an Ollama. No test may find the developer's own, and fetch refuses this port without connecting.
    env: { OLLAMA_HOST: '127.0.0.1:9' },
    // The default leaves a core free, which on two cores doubles the time.
    maxWorkers: Math.min(4, availableParallelism()),
    // The first run downloads models and builds their graphs.
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
