import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, groundwire, jsonLines, ROOT } from './support/command.ts';

const LEXICAL = ['--method', 'lexical'];
const NO_MODELS = ['--embedder', 'hashing', '--reranker', 'off'];
const context = 'The hall has 20 doors.';
const GOOD = { answer: context, context };
const BAD = { id: '\u001b[31mred', answer: 'The hall has 30 doors.\u001b[2J', context };
const LABELLED = [
  { ...GOOD, label: 'grounded' },
  { ...BAD, label: 'hallucinated' },
];

function evaluate(args, rows = []) {
  return groundwire(['eval', ...args], {
    env: { GROUNDWIRE_CACHE: folderWith(), HF_HUB_OFFLINE: '1' },
    input: jsonLines(rows),
  });
}

test('says how it read the labels, and passes a limit that is met exactly', async () => {
  const result = await evaluate(['-', ...LEXICAL, '--min-auc', '1', '--max-ungrounded', '0.5'], LABELLED);
  expect(result).toMatchObject({ status: 0, stderr: expect.stringContaining('word-overlap baseline matches') });
  expect(result.stdout).toMatch(/1 read as unsupported.*AUC +1\.00.*Met: --min-auc 1.*Met: --max-ungrounded/s);
});

test('a missed limit exits 3, and the worst answers show as text', async () => {
  const { status, stdout } = await evaluate(['-', ...LEXICAL, '--max-ungrounded', '0'], [GOOD, BAD]);
  expect(status).toBe(3);
  expect(stdout).toMatch(/The worst:.*30 doors.*Missed: --max-ungrounded 0, with 0\.5/s);
  expect(stdout).not.toContain('\u001b');
});

test('a row with an error lets no limit pass', async () => {
  const result = await evaluate(['-', ...LEXICAL, '--json', '--max-ungrounded', '1'], [GOOD, { id: 'x', context }]);
  expect(result.status).toBe(2);
  expect(result.rows()).toMatchObject([
    {
      counts: { answers: 1 },
      errors: [{ id: 'x', error: { message: 'line 2: `answer` is missing' } }],
      limits: [{ name: 'maxUngrounded', met: null }],
    },
  ]);
});

test.each([
  [['-', '--min-auc', '0.5'], [GOOD], /no row has one/],
  [['-', '--min-auc', '0.5'], [LABELLED[1]], /every label is 1/],
  [['-', '--max-ungrounded', '5'], [], /from 0 to 1/],
  [['-', '--max-false-alarms', '0.1'], [], /is for evaluating the gate/],
  [['docs'], [], /give --questions/],
  [['docs', '--questions', '-', '--min-auc', '0.5'], [], /is for evaluating answers/],
  [['docs', '--questions', '-', '--max-false-alarms', '0.1'], [{ text: 'Why?', relevant: ['a'] }], /unanswerable/],
])("what can't be measured is an error, before any model loads: %j", async (args, rows, message) => {
  expect(await evaluate(args, rows)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('holds the gate to a false-alarm limit', async () => {
  const folder = folderWith({ 'leave.md': 'Staff get 28 days of annual leave.' });
  const questions = [{ text: 'How many days of annual leave?', relevant: ['leave.md'] }, { text: 'Who won the cup?' }];
  const args = [folder, '--questions', '-', ...NO_MODELS, '--max-false-alarms', '0'];
  expect(await evaluate(args, questions)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Unanswerable passed +0\.0% \S+ +100\.0%.*\n2σ \* +100\.0% +0\.0%/s),
  });
  expect((await evaluate([...args, '--gate', 'off'], questions)).status).toBe(3);
});

test('a config may have a comment, a trailing comma and a code fence', async () => {
  const saved = readFileSync(join(ROOT, 'test/fixtures/format-1/lexical.json'), 'utf8');
  const folder = folderWith({ 'config.json': `\`\`\`json\n// ours\n${saved.replace(/\}\s*$/, ',}')}\n\`\`\`\n` });
  const result = await evaluate(['-', '--config', join(folder, 'config.json'), '--json'], [GOOD]);
  expect(result.rows()).toMatchObject([{ method: 'lexical', threshold: 0.3 }]);
});

test('a killed run resumes, and gives the figures of an unbroken one', async () => {
  const rows = Array.from({ length: 1500 }, (_, row) => ({
    answer: `Hall ${row} has ${20 + (row % 3)} doors.`,
    context,
  }));
  const folder = folderWith({ 'answers.jsonl': jsonLines(rows) });
  const env = { GROUNDWIRE_CACHE: folder };
  const args = ['eval', join(folder, 'answers.jsonl'), ...LEXICAL, '--json'];
  mkdirSync(join(folder, 'evaluations'));
  const child = spawn(process.execPath, [join(ROOT, 'dist/cli.js'), ...args], { env: { ...process.env, ...env } });
  const watcher = watch(join(folder, 'evaluations'), (event) => event === 'change' && child.kill('SIGKILL'));
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
  watcher.close();

  const [resumed] = (await groundwire(args, { env })).rows();
  const [unbroken] = (await groundwire([...args, '--no-resume'], { env })).rows();
  expect(resumed.resumed).toBeGreaterThan(0);
  expect(resumed.resumed).toBeLessThan(rows.length);
  expect({ ...resumed, resumed: 0 }).toEqual(unbroken);
});
