// What `require('groundwire/testing')` gives in Jest, whose own loader runs no ES module by default.
import { runInThisContext } from 'node:vm';
import type * as Matchers from './index.ts';

export type { GroundedOptions } from './index.ts';

// Node's own `require` does, and it keeps one inference thread for all the test files instead of one for each.
const { createRequire } = (runInThisContext('process') as NodeJS.Process).getBuiltinModule('node:module');

export const { toBeGroundedIn }: typeof Matchers = createRequire(__filename)('../dist/testing.js');
