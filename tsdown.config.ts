import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: {
    index: 'src/index.ts',
    cli: 'src/cli/main.ts',
    'inference-worker': 'src/models/runtime/inference-worker.ts',
  },
  platform: 'node',
  fixedExtension: false,
  dts: true,
  logLevel: 'warn',
});
