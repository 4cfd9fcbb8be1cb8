// The layout of CONTRIBUTING.md, as rules. Imports of types count, except where a rule says otherwise.
const STAGES = ['guard', 'gate', 'conversation', 'answer', 'verify'];
/** A folder imports from rows above it or from its own. Files directly in src/ are entry points, below them all. */
const ROWS = [
  ['core'],
  ['math', 'text'],
  ['models'],
  ['documents', 'store'],
  STAGES,
  ['collection'],
  ['pipeline'],
  ['evaluate'],
  ['report', 'integrations'],
  ['server', 'cli'],
];

const folders = (names) => `^src/(${names.join('|')})/`;

/** The stages, and all of src/ that they may load. biome.json denies the same files `process`, `fetch` and the like. */
const PURE_FILES = [folders(['core', 'math', 'text', ...STAGES])];
/** Add a package only if it does no input or output. */
const PURE_PACKAGES = [
  '^crypto$',
  'node_modules/(@opentelemetry/api|jsonc-parser|lru-cache|markdown-it|ml-matrix|stemmer|zod)/',
];

const rules = [
  ...ROWS.map((row, place) => ({
    name: 'later-row',
    from: { path: folders(row) },
    to: { path: '^src/', pathNot: folders(ROWS.slice(0, place + 1).flat()) },
  })),
  { name: 'folder-without-row', from: { path: '^src/[^/]+/', pathNot: folders(ROWS.flat()) }, to: {} },
  {
    name: 'outside-src',
    from: { path: '^src/' },
    to: { dependencyTypes: ['local'], pathNot: ['^src/', '^package\\.json$'] },
  },
  { name: 'another-stage', from: { path: folders(STAGES) }, to: { path: folders(STAGES), pathNot: '^src/$1/' } },
  {
    name: 'impure-stage',
    from: { path: PURE_FILES },
    to: { pathNot: [...PURE_FILES, ...PURE_PACKAGES], dependencyTypesNot: ['type-only', 'type-import'] },
  },
  { name: 'circle-of-files', from: {}, to: { circular: true } },
  { name: 'circle-of-folders', scope: 'folder', from: {}, to: { circular: true } },
];

export default {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: { tsPreCompilationDeps: true, exclude: '\\.test\\.ts$', doNotFollow: 'node_modules' },
};
