// The command's contract, on the hashing embedder and the lexical method, which need no model.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeGuardTrial } from '../src/guard/synthetic.ts';
import { folderWith, groundwire, jsonLines } from './support/command.ts';

const NO_MODELS = ['--embedder', 'hashing', '--reranker', 'off'];
const LEAVE = '# Leave\n\nPay is monthly.\n\nStaff get 28 days of annual leave.\n';
const QUESTION = 'How many days of annual leave do staff get?';

/** A command with an empty cache of its own, and no network. */
function offline() {
  const env = { GROUNDWIRE_CACHE: folderWith(), HF_HUB_OFFLINE: '1' };
  return (args, input) => groundwire(args, { env, input });
}

test('ask quotes one document with its line, writes nothing beside it, and follows its changes', async () => {
  const [run, folder] = [offline(), folderWith({ 'hr/leave.md': LEAVE })];
  const first = await run(['ask', folder, QUESTION, ...NO_MODELS]);
  expect(first).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Staff get 28 days of annual leave\.\n\nSource: hr\/leave\.md:5\n.*σ/),
  });
  expect(readdirSync(folder, { recursive: true })).toHaveLength(2);
  writeFileSync(join(folder, 'hr/leave.md'), LEAVE.replace('28', '30'));
  expect((await run(['ask', folder, QUESTION, ...NO_MODELS])).stdout).toContain('30 days');
});

test('a refusal exits 3, and shows the nearest miss', async () => {
  const result = await offline()(['ask', folderWith({ 'leave.md': LEAVE }), 'Who won the cup final?', ...NO_MODELS]);
  expect(result).toMatchObject({ status: 3, stdout: expect.stringMatching(/No evidence.*Nearest miss: leave\.md/s) });
});

test('a file of questions gives a row each, in order, and a bad row spoils only itself', async () => {
  const [run, folder] = [offline(), folderWith({ 'leave.md': LEAVE })];
  const good = [
    { id: 'a', text: QUESTION },
    { id: 'b', text: 'Who won the cup final?' },
  ];
  const args = ['ask', folder, '--questions', '-', '--json', ...NO_MODELS];
  const result = await run(args, jsonLines([good[0], { id: 'bad', vector: [1, 2] }, good[1]]));
  expect(result.status).toBe(2);
  expect(result.rows()).toMatchObject([
    { id: 'a', status: 'answered', hasEvidence: true, method: 'calibrated', verification: { verdict: 'grounded' } },
    { id: 'bad', error: { code: 'INVALID_INPUT', message: expect.stringMatching(/^line 2: .*2 dimensions/) } },
    { id: 'b', status: 'no-evidence', answer: null, evidence: [], citations: [] },
  ]);
  const [{ answer, citations, evidence }] = result.rows();
  expect(LEAVE.slice(citations[0].start, citations[0].end)).toBe(answer);
  expect(LEAVE.slice(evidence[0].start, evidence[0].end)).toBe(evidence[0].text);
  expect((await run(args, jsonLines(good))).status).toBe(0);
  expect((await run([...args, '--check'], jsonLines(good))).status).toBe(3);
});

test.each([
  [['ask', 'no/such/folder', 'Why?'], /no\/such\/folder: no such file/],
  [['ask', 'EMPTY', 'Why?'], /holds no documents/],
  [['ask', 'examples/handbook', '  '], /blank/],
  [['ask', 'examples/handbook', 'Why?', '--sigmaa', '2'], /unknown option.*--sigma/],
  [['ask', 'examples/handbook', 'Why?', '--sigma', 'high'], /must be a number/],
  [['ask', 'examples/handbook', 'Why?', '--sigma', '2', '--false-alarm-rate', '0.1'], /not both/],
  [['ask', 'examples/handbook', 'Why?', '--where', 'team'], /KEY=VALUE/],
  [['ask', 'examples/handbook', 'Why?'], /all-MiniLM-L6-v2 is needed.*folder/],
  [['verify', '--answer', 'It is blue.'], /--context/],
  [['verify', '--answer', 'It is blue.', '--context', 'It is red.'], /DeBERTa.* is needed/],
])('%j fails with one line', async (args, message) => {
  const result = await offline()(args.map((arg) => (arg === 'EMPTY' ? folderWith() : arg)));
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(/^groundwire: .*\n$/) });
  expect(result.stderr).toMatch(message);
});

test('escape codes in a document or its name are shown, not obeyed', async () => {
  const folder = folderWith({
    'le\x1b[2Jave.md': `${LEAVE.replace('28', '\x1b[31m28\x9b')}${'Lunch is free. '.repeat(40)}`,
  });
  const { stdout } = await offline()(['ask', folder, QUESTION, ...NO_MODELS]);
  expect(stdout).toContain('\\u001b[31m28\\u009b');
  expect(stdout).not.toContain('\x1b');
});

test('index builds a lasting file, counts what it left out, and is not emptied by a wrong source', async () => {
  const [run, out] = [offline(), join(folderWith(), 'docs.db')];
  const folder = folderWith({ 'leave.md': LEAVE, 'pay.txt': 'Payday is the 25th.', 'broken.pdf': '%PDF-1.7 oops' });
  const index = (source) => run(['index', source, '--out', out, '--json', ...NO_MODELS]);
  expect((await index('no/such/folder')).status).toBe(2);
  expect(existsSync(out)).toBe(false);
  expect((await index(folder)).rows()).toMatchObject([{ added: 2, embedded: 2, problems: [{ file: 'broken.pdf' }] }]);
  rmSync(join(folder, 'pay.txt'));
  expect((await index(folder)).rows()).toMatchObject([{ documents: 1, removed: 1, embedded: 0 }]);
  for (const wrong of [folderWith(), folderWith({ 'other.md': 'Other.' })]) expect((await index(wrong)).status).toBe(2);
  expect((await run(['ask', out, QUESTION, '--reranker', 'off'])).stdout).toContain('28 days');
  expect((await run(['ask', out, QUESTION, '--embedder', 'hashing:64'])).stderr).toMatch(
    /built with embedder hashing:1024/,
  );
});

test('on bare vectors, a repair can be tried, stored and undone, and the gate says what it falls back to', async () => {
  const trial = makeGuardTrial({ seed: 1 });
  const rows = (items) => jsonLines(items.map(({ vector }, id) => ({ id: String(id), vector: Array.from(vector) })));
  const folder = folderWith({ 'corpus.jsonl': rows(trial.passages), 'questions.jsonl': rows(trial.questions) });
  const [run, corpus, questions, out] = [
    offline(),
    ...['corpus.jsonl', 'questions.jsonl', 'index.db'].map((name) => join(folder, name)),
  ];
  const markedShare = async (...args) => {
    const results = (await run(['search', out, '--questions', questions, '--json', '--gate', 'off', ...args])).rows();
    return results.filter(({ evidence }) => trial.passages[evidence[0].documentId].hasArtifact).length / results.length;
  };
  await run(['index', corpus, '--out', out]);
  const contaminated = await markedShare();
  expect(contaminated).toBeGreaterThan(0.3);
  expect(await markedShare('--guard-sample', questions)).toBeLessThan(0.2);
  expect(await markedShare('--guard', 'filter')).toBe(0);
  expect(await markedShare()).toBe(contaminated);
  expect((await run(['audit', out, '--guard-sample', questions])).stdout).toContain('An artifact');
  await run(['index', corpus, '--out', out, '--guard-sample', questions]);
  expect(await markedShare()).toBeLessThan(0.2);
  await run(['index', corpus, '--out', out, '--undo-repair']);
  expect(await markedShare()).toBe(contaminated);

  const gated = () => run(['search', out, '--questions', questions, '--json']);
  expect(await gated()).toMatchObject({
    stdout: expect.stringContaining('"method":"noise-floor"'),
    stderr: expect.stringContaining('Bare vectors'),
  });
  await run(['calibrate', out, '--off-topic', questions]);
  expect((await gated()).rows()[0]).toMatchObject({ method: 'calibrated', calibration: 'own' });
});

test('compare shows what top-k would have passed on', async () => {
  const { rows } = await offline()([
    'compare',
    'examples/handbook',
    'Who won the cup final?',
    '--k',
    '4',
    '--json',
    ...NO_MODELS,
  ]);
  expect(rows()).toMatchObject([
    { gated: { status: 'no-evidence' }, topK: { status: 'answered', evidence: { length: 4 } } },
  ]);
});

test('the demos compute their tables', async () => {
  const run = offline();
  const [topK, , calibrated] = (await run(['demo', '--json', ...NO_MODELS])).rows();
  expect(topK).toMatchObject({ unanswerableGivenContext: 1, passagesPassedOn: 3 });
  expect(calibrated.unanswerableGivenContext).toBeLessThan(0.5);
  const [clean, contaminated, , repaired] = (await run(['demo', '--guard', '--json'])).rows();
  expect(contaminated.top1).toBeLessThan(clean.top1 - 0.05);
  expect(repaired.top1 - contaminated.top1).toBeGreaterThan(0.9 * (clean.top1 - contaminated.top1));
});

test('verify exits 3 for one ungrounded answer, and names the line of a bad row', async () => {
  const run = offline();
  const one = await run([
    'verify',
    '--method',
    'lexical',
    '--answer',
    'Staff get 45 days of annual leave.',
    '--context',
    LEAVE,
  ]);
  expect(one).toMatchObject({ status: 3, stdout: expect.stringContaining('says "28 days", not "45 days"') });
  const many = await run(
    ['verify', '-', '--method', 'lexical', '--json'],
    jsonLines([
      { id: 'a', answer: 'Pay is monthly.', context: LEAVE },
      { id: 'b', context: LEAVE },
    ]),
  );
  expect(many.status).toBe(2);
  expect(many.rows()).toMatchObject([
    { id: 'a', verdict: 'grounded' },
    { id: 'b', error: { message: 'line 2: `answer` is missing' } },
  ]);
});

test('calibrate saves a config that verify uses', async () => {
  const rows = Array.from({ length: 60 }, (_, i) => ({
    answer: `Bay ${i} holds ${i % 2 ? 'live tigers' : 'the parts'}`,
    context: `Bay ${i} holds parts.`,
    label: i % 2 ? 'hallucinated' : 0,
  }));
  const folder = folderWith({ 'rows.jsonl': jsonLines(rows) });
  const [run, config] = [offline(), join(folder, 'config.json')];
  expect((await run(['calibrate', join(folder, 'rows.jsonl'), '--method', 'lexical', '--out', config])).stdout).toMatch(
    /AUC +1\.00 \(1\.00–1\.00\)/,
  );
  const { threshold } = JSON.parse(readFileSync(config, 'utf8'));
  const results = (await run(['verify', join(folder, 'rows.jsonl'), '--config', config, '--json'])).rows();
  expect(results.slice(0, 2)).toMatchObject([
    { method: 'lexical', threshold, verdict: 'grounded' },
    { verdict: 'ungrounded' },
  ]);
});
