import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MADE_UP, MONTHLY, OFF_TOPIC, QUESTION, verifier } from '../../test/support/adapters.ts';
import { readAnswers, readQuestions } from '../documents/rows/rows.ts';
import { createLog } from '../pipeline/watch/create-log.ts';
import { readLog } from './read-log.ts';

function newPath() {
  const folder = mkdtempSync(join(tmpdir(), 'groundwire-log-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'logs', 'answers.jsonl');
}

const context = [{ id: 'monthly', text: MONTHLY }];
const refused = { question: OFF_TOPIC, gate: { hasEvidence: false }, answer: null, context: [], verification: null };
async function answered(answer) {
  const input = { question: QUESTION, answer, context };
  return { ...input, verification: await verifier.verify(input) };
}
const values = (rows) => rows.map((row) => row.value ?? row.error.message);

test('a log reads back whole, as answers without its refusals, and as questions', async () => {
  const path = newPath();
  const log = createLog(path);
  const entries = [await answered(MONTHLY), refused, await answered(`${MADE_UP}\n"\u2028`)];
  await log.append(entries[0]);
  expect(values(await readAnswers(path))).toEqual([{ question: QUESTION, answer: MONTHLY, context }]);
  await Promise.all(entries.slice(1).map(log.append));

  const rows = await readLog(path);
  expect(values(rows)).toMatchObject(entries);
  expect(values(rows).map(({ status }) => status)).toEqual(['answered', 'no-evidence', 'flagged']);
  expect((await readAnswers(path)).map(({ id }) => id)).toEqual([rows[0].id, rows[2].id]);
  expect(values(await readQuestions(path)).map(({ text }) => text)).toEqual([QUESTION, OFF_TOPIC, QUESTION]);
  expect(statSync(path).mode & 0o077).toBe(0);
});

test('calibrating reads only the labelled rows of a log', async () => {
  const path = newPath();
  const log = createLog(path);
  await log.append(refused);
  await expect(readAnswers(path)).rejects.toThrow('every question in this log was refused');
  expect(values(await readLog(path))).toMatchObject([refused]);
  for (const answer of [MONTHLY, MADE_UP]) await log.append(await answered(answer));
  const read = () => readAnswers(path, { labels: true, skipsUnlabelledLog: true });
  await expect(read()).rejects.toThrow('no answer in this log has a `label`');
  writeFileSync(path, readFileSync(path, 'utf8').replace('"status":"answered"', '$&,"label":0'));
  expect(values(await read())).toMatchObject([{ answer: MONTHLY, label: 0 }]);
});

test('a line cut short spoils no other, and a row of another file is named', async () => {
  const path = newPath();
  await createLog(path).append(refused);
  appendFileSync(path, '{"answer":"a","context":"b"}\n{"id":"cut","question":"Wh');
  await createLog(path).append(refused);
  expect(values(await readLog(path))).toMatchObject([
    refused,
    expect.stringContaining('line 2: `id` is missing'),
    expect.stringContaining('line 3'),
    refused,
  ]);
});

test('two writers keep long rows whole, and a rotated log starts again', async () => {
  const path = newPath();
  const logs = [createLog(path), createLog(path)];
  const long = { answer: MONTHLY, context: 'x'.repeat(1_200_000), verification: null };
  await Promise.all([...logs, ...logs].map((log) => log.append(long)));
  renameSync(path, `${path}.1`);
  await logs[0].append(refused);
  expect(values(await readLog(`${path}.1`)).map(({ status }) => status)).toEqual(Array(4).fill('unverified'));
  expect(await readLog(path)).toHaveLength(1);
});

test('a path that is no log is refused at once, and left as it was', async () => {
  const path = newPath();
  const log = createLog(path);
  await expect(log.append({ question: QUESTION })).rejects.toThrow('`answer` and `context`');
  writeFileSync(path, '# Notes');
  expect(() => createLog(path)).toThrow('something other than JSON Lines');
  expect(readFileSync(path, 'utf8')).toBe('# Notes');
  rmSync(path);
  mkdirSync(path);
  expect(() => createLog(path)).toThrow("can't be written");
  await expect(log.append(refused)).rejects.toMatchObject({ code: 'WRITE_FAILED' });
});
