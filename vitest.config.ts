import { availableParallelism, devNull } from 'node:os';
import { defineConfig } from 'vitest/config';

// The default leaves a core free, which on two cores doubles the time.
const workers = Math.min(4, availableParallelism());

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/**/*.test.ts', 'examples/*.test.ts'],
    env: {
      // CGS looks for an Ollama. No test may find the developer's own, and fetch refuses this port without connecting.
      OLLAMA_HOST: '127.0.0.1:9',
      // Nor their Hugging Face token and cache.
      HF_TOKEN_PATH: devNull,
      HF_HUB_CACHE: devNull,
      // Models that each take every core spend their time waiting for one another.
      GROUNDWIRE_THREADS: String(Math.floor(availableParallelism() / workers)),
    },
    maxWorkers: workers,
    // The first run downloads models and builds their graphs.
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
