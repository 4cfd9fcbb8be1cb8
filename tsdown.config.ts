import { defineConfig, type UserConfig } from 'tsdown';
import { bundledLicences } from './scripts/bundled-licences.ts';
import { englishWords } from './scripts/english-words.ts';

const shared = {
  platform: 'node',
  fixedExtension: false,
  dts: true,
  logLevel: 'warn',
  checks: { legacyCjs: false, pluginTimings: false },
} as const;

/** The reports' renderer, the playground and the review, each with its libraries inside it. */
const pages = {
  ...shared,
  dts: false,
  outDir: 'dist/pages',
  tsconfig: 'src/report/tsconfig.json',
  deps: { onlyBundle: false },
} as const;

export default defineConfig([
  {
    ...shared,
    entry: {
      index: 'src/index.ts',
      'ai-sdk': 'src/integrations/ai-sdk/index.ts',
      cli: 'src/cli/main.ts',
      client: 'src/integrations/client/index.ts',
      'inference-worker': 'src/models/runtime/inference-worker.ts',
      langchain: 'src/integrations/langchain/index.ts',
      testing: 'src/integrations/testing/index.ts',
      'text-thread': 'src/server/threads/text-thread.ts',
    },
    // Inside dist, all of which a bundler's trace takes along.
    copy: ['adapters'],
    plugins: [englishWords()],
  },
  // For Jest, which runs no ES module by default.
  {
    ...shared,
    format: 'cjs',
    // Next.js traces all of dist, and would fail on these declarations there.
    outDir: 'commonjs',
    entry: { client: 'src/integrations/client/index.ts', testing: 'src/integrations/testing/commonjs.ts' },
  },
  {
    ...pages,
    entry: { report: 'src/report/render.tsx' },
    plugins: [bundledLicences('report.licences.txt')],
    copy: ['src/report/styles/*.css', 'src/report/playground/icon.svg'],
  },
  ...['playground', 'review'].map(
    (page): UserConfig => ({
      ...pages,
      platform: 'browser',
      minify: true,
      deps: { ...pages.deps, alwaysBundle: ['markdown-it'] },
      entry: { [page]: `src/report/${page}/main.tsx` },
      plugins: [bundledLicences(`${page}.licences.txt`)],
    }),
  ),
]);
