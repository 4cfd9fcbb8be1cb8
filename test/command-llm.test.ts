import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, groundwire, jsonLines } from './support/command.ts';
import { chat, failing, fakeLlm } from './support/fake-llm.ts';

const QUESTION = 'What is the refund window for monthly plans?';
const BACKED = 'The refund window for monthly plans is 14 days.';
const MESSAGES = [{ role: 'user', content: QUESTION }];
const MODELS = ['--embedder', 'hashing', '--reranker', 'off'];

async function run([command, ...args], reply, input) {
  const folder = folderWith({
    'docs/monthly.md': BACKED,
    'docs/annual.md': 'The refund window for annual plans is 60 days.',
    'messages.json': JSON.stringify(MESSAGES),
  });
  const llm = reply ? ['--llm', 'openai:m', '--llm-url', (await fakeLlm(reply)).url] : [];
  const source = command === 'demo' ? [] : [join(folder, 'docs'), '--method', 'lexical', '--gate', 'off'];
  const given = args.map((arg) => (arg === 'messages.json' ? join(folder, arg) : arg));
  const env = { GROUNDWIRE_CACHE: join(folder, 'cache'), OPENAI_API_KEY: 'hunter2' };
  return groundwire([command, ...source, ...given, ...MODELS, ...llm], { env, input });
}

test('ask marks an unbacked claim and exits 3, streamed or not', async () => {
  const reply = chat(`${BACKED} Everyone gets a \x1b[2Jpony.`);
  const [whole, streamed] = [await run(['ask', QUESTION], reply), await run(['ask', QUESTION, '--stream'], reply)];
  expect(whole.status).toBe(3);
  expect(whole.stdout).toContain(`${BACKED} Everyone gets a \\u001b[2Jpony. [not backed by the sources]\n`);
  expect(whole.stdout).toContain('Source: monthly.md:1');
  expect(streamed).toMatchObject({ status: 3, stdout: whole.stdout });
});

test('--judge decides a doubtful claim, and one that fails leaves a warning', async () => {
  const verify = async (reply) => {
    const judge = ['--judge', 'openai:m', '--judge-url', (await fakeLlm(reply)).url, '--judge-band', '0,1'];
    const input = ['--answer', 'You have a fortnight to get your money back.', '--context', BACKED];
    return groundwire(['verify', ...input, '--method', 'lexical', ...judge]);
  };
  const ruling = JSON.stringify([{ claim: 1, quotes: [BACKED], verdict: 'supported' }]);
  expect(await verify(chat(ruling))).toMatchObject({ status: 0, stderr: '' });
  const stderr = expect.stringContaining('left 1 of 1 doubtful claims to the local verdict');
  expect(await verify(failing(400, 'No.'))).toMatchObject({ status: 3, stderr });
});

test('a withheld draft is printed nowhere', async () => {
  const args = ['ask', QUESTION, '--stream', '--json', '--on-ungrounded', 'withhold'];
  const { status, stdout, stderr, rows } = await run(args, chat(`${BACKED} Everyone gets a pony.`));
  expect([status, rows()]).toMatchObject([3, [{ status: 'withheld', answer: null }]]);
  expect(stdout + stderr).not.toContain('pony');
});

test('a bad key is an error of one line, without the key', async () => {
  expect(await run(['ask', QUESTION], failing(401, 'hunter2 is wrong'))).toMatchObject({
    status: 2,
    stdout: '',
    stderr: 'groundwire: openai:m refused the key (HTTP 401). Check OPENAI_API_KEY.\n',
  });
});

test('a question that the LLM fails on spoils only its row, until three do in a row', async () => {
  const filtered = chat('', { finish: 'content_filter' });
  const replies = [filtered, filtered, chat(BACKED)];
  const input = jsonLines(Array(8).fill({ text: QUESTION }));
  const reply = (...call) => (replies.shift() ?? filtered)(...call);
  const { status, rows, stderr } = await run(['ask', '--questions', '-', '--json'], reply, input);
  const failed = 'MODEL_FAILED';
  expect(rows().map((row) => row.status ?? row.error.code)).toEqual([failed, failed, 'answered', failed, failed]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('content filter')]);
});

test('earlier messages come from a file or a row', async () => {
  const input = jsonLines([{ text: 'And for annual plans?' }, { text: 'Why?', messages: [] }, { text: 'Thanks' }]);
  const { status, rows } = await run(
    ['ask', '--questions', '-', '--messages', 'messages.json', '--json'],
    undefined,
    input,
  );
  expect([status, rows()]).toMatchObject([
    0,
    [{ isFollowUp: true, answer: expect.stringContaining('60 days') }, { isFollowUp: false }, { status: 'small-talk' }],
  ]);
});

test('compare and demo take an LLM, and echo is labelled', async () => {
  expect(
    (await run(['compare', QUESTION, '--llm', 'echo'])).stdout.match(/Unverified: this is the prompt/g),
  ).toHaveLength(2);
  const answers = (await run(['demo', '--llm', 'echo', '--json'])).rows().filter((row) => row.gated);
  expect(answers.every(({ topK }) => topK.status === 'unverified')).toBe(true);
  expect(answers.some(({ gated, answerable }) => !answerable && gated.status === 'no-evidence')).toBe(true);
});
