import { join } from 'node:path';
import { expect, test } from 'vitest';
import { node } from './support/command.ts';
import { consumerWith } from './support/consumer.ts';
import { serve } from './support/http-server.ts';

const SUITE = `
expect.extend({ toBeGroundedIn });
const context = 'Employees get 28 days of annual leave.';
const wrong = 'Employees get 45 days of annual leave.';
const lexical = { verifier: { method: 'lexical' } };
const broken = { verifier: { verify: () => Promise.reject(new Error('out of memory')) } };

test('grounded', () => expect(context).toBeGroundedIn([{ text: context }], lexical));
test('not grounded', () => expect(wrong).not.toBeGroundedIn(context, lexical));
test('ungrounded', () => expect(wrong).toBeGroundedIn(context, lexical));
test('broken', () => expect(wrong).not.toBeGroundedIn(context, broken));
test('bad input', () => expect(undefined).not.toBeGroundedIn(context, lexical));
`;

async function jest(file, source, flags = []) {
  const folder = consumerWith({ [file]: source });
  const config = { rootDir: folder, transform: {}, cacheDirectory: join(folder, '.cache') };
  const args = ['--json', '--runInBand', '--no-watchman', '--config', JSON.stringify(config)];
  const { stdout } = await node([...flags, 'node_modules/jest/bin/jest.js', ...args]);
  const [{ assertionResults, message }] = JSON.parse(stdout).testResults;
  expect(assertionResults, message).not.toEqual([]);
  return Object.fromEntries(
    assertionResults.map(({ title, status, failureMessages }) => [title, failureMessages[0] ?? status]),
  );
}

const FORMATS = [
  ['CommonJS', 'a.test.js', "const { toBeGroundedIn } = require('groundwire/testing');", []],
  ['an ES module', 'a.test.mjs', "import { toBeGroundedIn } from 'groundwire/testing';", ['--experimental-vm-modules']],
];

test.each(FORMATS)('the matcher works in Jest, from %s', async (_, file, header, flags) => {
  expect(await jest(file, header + SUITE, flags)).toEqual({
    grounded: 'passed',
    'not grounded': 'passed',
    ungrounded: expect.stringContaining('"Employees get 45 days of annual leave."'),
    broken: expect.stringContaining('out of memory'),
    'bad input': expect.stringContaining('the answer as a string'),
  });
});

test.each(FORMATS)('the default model runs in Jest, from %s', async (_, file, header, flags) => {
  const source = `${header}
    expect.extend({ toBeGroundedIn });
    test('paraphrase', async () => {
      const context = 'Employees get 28 days of annual leave.';
      await expect('Employees receive 28 days of annual leave.').toBeGroundedIn(context);
      await expect('Employees get no annual leave.').not.toBeGroundedIn(context);
    }, 600_000);`;
  expect(await jest(file, source, flags)).toEqual({ paraphrase: 'passed' });
});

test('the client can be required in Jest', async () => {
  const source = `
    expect.extend(require('groundwire/testing'));
    const verifier = require('groundwire/client').createClient({ url: '${(await serve()).url}' });
    test('remote', () => expect('Tea is at 4.').toBeGroundedIn('Tea is at 4.', { verifier }), 600_000);`;
  expect(await jest('a.test.js', source)).toEqual({ remote: 'passed' });
});
