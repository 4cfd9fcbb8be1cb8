import { defineConfig } from 'tsdown';

const shared = {
  platform: 'node',
  fixedExtension: false,
  dts: true,
  logLevel: 'warn',
  checks: { legacyCjs: false, pluginTimings: false },
} as const;

export default defineConfig([
  {
    ...shared,
    entry: {
      index: 'src/index.ts',
      cli: 'src/cli/main.ts',
      client: 'src/integrations/client/index.ts',
      'inference-worker': 'src/models/runtime/inference-worker.ts',
      testing: 'src/integrations/testing/index.ts',
    },
  },
  // For Jest, which runs no ES module by default.
  { ...shared, format: 'cjs', entry: { testing: 'src/integrations/testing/commonjs.ts' } },
]);
