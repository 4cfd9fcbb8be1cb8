import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { makeGuardTrial } from '../src/guard/synthetic.ts';
import { hasChromium } from './support/browser.ts';
import { folderWith, groundwire, jsonLines } from './support/command.ts';
import { brightnessOf, expectAsText, expectToFit, markup, PHONE, pageOpener } from './support/pages.ts';
import { freshDatabase, hasPostgres } from './support/postgres-or-file.ts';

const LEXICAL = ['--method', 'lexical'];
const NO_MODELS = ['--embedder', 'hashing', '--reranker', 'off'];
const ONE_ANSWER = ['verify', '--answer', 'The fee is 5 pounds.', '--context', 'The fee is 5 pounds.', ...LEXICAL];

/** Every third answer has a wrong number. */
const LABELLED = Array.from({ length: 60 }, (_, row) => ({
  id: `a${row}`,
  context: `Shop ${row} opens early. Its delivery fee is ${row + 100} pounds.`,
  answer: `The delivery fee is ${row % 3 ? row + 100 : 7} pounds.`,
  label: row % 3 ? 0 : 1,
}));
const QUESTIONS = [
  { id: markup('id'), text: `How many days of annual leave do staff get? ${markup('question')}`, relevant: ['leave'] },
  { id: 'off', text: 'Which volcano erupted first?', relevant: [] },
];
const CORPUS = [
  { id: 'leave', text: `Staff get 28 days of annual leave ${markup('document')}.` },
  { id: markup('name'), text: 'Staff get annual leave for moving house, of two days.' },
];

describe('--report', () => {
  test('replaces an earlier report, leaves nothing else behind, and keeps the output as it was', async () => {
    const folder = folderWith();
    const path = join(folder, 'report.html');
    const plain = await groundwire([...ONE_ANSWER, '--json']);
    expect(await groundwire([...ONE_ANSWER, '--json', '--report', path])).toMatchObject({
      status: 0,
      stdout: plain.stdout,
    });
    expect(await groundwire([...ONE_ANSWER, '--answer', 'The fee is 9 pounds.', '--report', path])).toMatchObject({
      status: 3,
    });
    expect(readFileSync(path, 'utf8')).toContain('Ungrounded');
    expect(readdirSync(folder)).toEqual(['report.html']);
  });

  test('refuses a path that it cannot or must not write, before any work', async () => {
    const folder = folderWith({ 'docs/page.html': '<p>Mine.</p>', 'rows.jsonl': jsonLines(LABELLED) });
    const at = (name) => join(folder, name);
    symlinkSync(at('rows.jsonl'), at('link.html'));
    mkdirSync(at('folder.html'));
    const verify = ['verify', at('rows.jsonl'), ...LEXICAL];
    for (const [args, name, message] of [
      [verify, 'absent/report.html', "folder doesn't exist"],
      [verify, 'rows.jsonl', 'ends in .html'],
      [verify, 'link.html', "doesn't otherwise use"],
      [verify, 'folder.html', 'other than a report'],
      [['audit', at('docs'), ...NO_MODELS], 'docs/page.html', 'other than a report'],
      [['calibrate', at('rows.jsonl'), ...LEXICAL, '--out', at('both.html')], 'both.html', "doesn't otherwise use"],
    ]) {
      const run = await groundwire([...args, '--report', at(name)]);
      expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
    }
    expect(readFileSync(at('docs/page.html'), 'utf8')).toBe('<p>Mine.</p>');
    expect(readFileSync(at('rows.jsonl'), 'utf8')).toBe(jsonLines(LABELLED));
  });

  test.runIf(hasPostgres("the test of a report's database URL"))('names a database without its password', async () => {
    const url = await freshDatabase();
    const folder = folderWith({ 'corpus.jsonl': jsonLines(CORPUS) });
    const path = join(folder, 'report.html');
    await groundwire(['index', join(folder, 'corpus.jsonl'), '--out', url, ...NO_MODELS]);
    await groundwire(['audit', url, ...NO_MODELS, '--report', path]);
    const { host, password } = new URL(url);
    expect(readFileSync(path, 'utf8')).toContain(`postgres://${host}/`);
    expect(readFileSync(path, 'utf8')).not.toContain(`:${password}@`);
  });
});

describe.runIf(hasChromium('the tests of reports in a browser'))('a report in a browser', () => {
  const open = pageOpener();

  /** Runs a command in which `@name` stands for one of the files, and checks what every report must keep to. */
  async function reportOn(args, files = {}) {
    const folder = folderWith(files);
    const path = join(folder, 'report.html');
    const run = await groundwire([...args.map((arg) => arg.replace(/^@/, `${folder}/`)), '--report', path], {
      env: { GROUNDWIRE_CACHE: join(folder, 'cache') },
    });
    expect(run.stderr).toContain(`wrote ${path}`);
    const url = pathToFileURL(path).href;
    const { page, requests, faults } = await open(url, { ...PHONE, offline: true, javaScriptEnabled: false });
    expect({ requests, faults }).toEqual({ requests: [url], faults: [] });
    expect(await page.content()).not.toMatch(/<script|NaN|undefined/);
    expect(await brightnessOf(page)).toBeLessThan(60);
    await expectToFit(page);
    const plots = await page.locator('figure > h3').allTextContents();
    const figure = (name) =>
      page.locator('.stats > div', { has: page.getByText(name, { exact: true }) }).locator('.value');
    return { page, run, plots, figureOf: (name) => figure(name).textContent() };
  }

  test('verify: worst first, each claim beside its evidence, bad rows named, and markup as text', async () => {
    const rows = [
      { id: 'fine', answer: 'The shop opens at nine.', context: 'The shop opens at nine.' },
      {
        id: markup('id'),
        question: markup('question'),
        answer: `The fee is 9 pounds. ${markup('answer')} </details></style><script>alert(1)</script>`,
        context: [{ id: markup('passage'), text: `The fee is 5 pounds. ${markup('document')}` }],
      },
      { id: markup('bad'), context: 'No answer here.' },
    ];
    const name = `${markup('file')}.jsonl`;
    const { page, run, figureOf } = await reportOn(['verify', `@${name}`, ...LEXICAL], { [name]: jsonLines(rows) });
    expect(run.status).toBe(2);
    await expectAsText(page, ['id', 'question', 'answer', 'passage', 'document', 'bad', 'file']);
    expect(await page.title()).toContain(markup('file'));
    expect(await page.locator('.rows > details > summary > .name').allTextContents()).toEqual([markup('id'), 'fine']);
    const pair = page.locator('.pair').first();
    expect(await pair.textContent()).toMatch(/Contradicted.*The fee is 9 pounds/);
    expect(await pair.locator('blockquote').textContent()).toContain('The fee is 5 pounds.');
    expect([await figureOf('Answers checked'), await figureOf('Ungrounded')]).toEqual(['2', '50%']);
  });

  test('verify: draws tables, and no plot of claims where there are none', async () => {
    const row = { answer: "I don't know.", context: '| Service | Fee |\n| --- | --- |\n| Post | 5 pounds |' };
    const { page, plots, figureOf } = await reportOn(['verify', '@rows.jsonl', ...LEXICAL], {
      'rows.jsonl': jsonLines([row, row]),
    });
    expect([plots, await figureOf('Answers checked')]).toEqual([[], '2']);
    expect(await page.locator('.passage').first().locator('.text td').allTextContents()).toEqual(['Post', '5 pounds']);
  });

  test('verify: says so when no row could be checked', async () => {
    const { page } = await reportOn(['verify', '@rows.jsonl', ...LEXICAL], {
      'rows.jsonl': jsonLines([{ answer: 'Yes.', context: 'Yes.', logprobs: [3] }]),
    });
    expect(await page.locator('h2').allTextContents()).toEqual(['1 row could not be checked']);
  });

  test('eval and calibrate on answers: the curves, and the figures that the command printed', async () => {
    const files = { 'rows.jsonl': jsonLines(LABELLED) };
    const evaluated = await reportOn(['eval', '@rows.jsonl', ...LEXICAL, '--json'], files);
    expect(evaluated.plots).toEqual(['ROC curve', 'Reliability', 'By answer', 'By claim']);
    expect(await evaluated.figureOf('AUC')).toBe(evaluated.run.rows()[0].accuracy.metrics.auc.value.toFixed(2));
    expect(await evaluated.page.locator('.legend').first().textContent()).toMatch(/Word overlap.*Answer length/);

    const last = evaluated.page.locator('.rows > details').last();
    expect(await last.locator('.pair').isVisible()).toBe(false);
    await last.locator('summary').first().press('Enter');
    expect(await last.locator('.pair').isVisible()).toBe(true);

    const fitted = await reportOn(['calibrate', '@rows.jsonl', ...LEXICAL, '--out', '@config.json', '--json'], files);
    expect(fitted.plots).toEqual(['ROC curve', 'Reliability']);
    expect(await fitted.figureOf('New threshold')).toBe(fitted.run.rows()[0].config.threshold.toFixed(2));
  });

  const gateFiles = { 'corpus.jsonl': jsonLines(CORPUS), 'questions.jsonl': jsonLines(QUESTIONS) };
  const onQuestions = ['@corpus.jsonl', '--questions', '@questions.jsonl', ...NO_MODELS, '--json'];

  test.each(['calibrated', 'noise-floor'])('compare with the %s gate marks what passed', async (gate) => {
    const { page, run, plots } = await reportOn(['compare', ...onQuestions, '--gate', gate], gateFiles);
    expect(plots).toEqual(
      expect.arrayContaining(['Pass rates against sigma', "This question's passages against noise"]),
    );
    await expectAsText(page, ['id', 'question', 'document', 'name']);
    const rows = await page.locator('.rows > details').all();
    const passing = await Promise.all(rows.map((row) => row.locator('.candidates .good').count()));
    expect(passing).toEqual(run.rows().map(({ gated }) => gated.evidence.length));
    expect(passing[0]).toBeGreaterThan(0);
    expect(await rows[1].textContent()).toMatch(/Refused.*2σ is needed.*Nearest miss/s);
  });

  test('eval and calibrate on the gate', async () => {
    const evaluated = await reportOn(['eval', ...onQuestions], gateFiles);
    expect(evaluated.plots).toEqual(['Questions against noise', 'Pass rates against sigma', 'False alarms', 'Recall']);
    expect([await evaluated.figureOf('False alarms'), await evaluated.figureOf('Recall')]).toEqual(['0%', '100%']);
    await expectAsText(evaluated.page, ['id', 'question']);

    const args = ['calibrate', '@corpus.jsonl', '--answerable', '@questions.jsonl', '--sigma', '2.5', ...NO_MODELS];
    const fitted = await reportOn(args, gateFiles);
    expect(fitted.plots).toEqual(['Questions against noise', 'Pass rates against sigma']);
    expect(await fitted.figureOf('Threshold')).toBe('2.5σ');
    expect(await fitted.page.locator('tbody tr').first().textContent()).toMatch(/volcano.*Refused/);
  });

  test('audit plots a planted artifact right of every other passage, and copes with a tiny corpus', async () => {
    const trial = makeGuardTrial({ passages: 300, questions: 60, dimensions: 24, topics: 10 });
    const rows = (vectors) => jsonLines(vectors.map(({ vector }, row) => ({ id: markup(row), vector: [...vector] })));
    const { page } = await reportOn(['audit', '@corpus.jsonl', '--guard-sample', '@sample.jsonl', ...NO_MODELS], {
      'corpus.jsonl': rows(trial.passages),
      'sample.jsonl': rows(trial.questions),
    });
    const dots = page.getByRole('img', { name: 'Leverage' }).locator('[aria-label=dot]');
    const [group, others] = await Promise.all([dots.first().boundingBox(), dots.last().boundingBox()]);
    expect(await dots.first().locator('> *').count()).toBe(30);
    expect(group.x).toBeGreaterThan(others.x + others.width);
    await expectAsText(page, [trial.passages.findIndex(({ hasArtifact }) => hasArtifact)]);

    const tiny = await reportOn(['audit', '@corpus.jsonl', ...NO_MODELS], gateFiles);
    expect(await tiny.page.getByText('too few, or too alike').count()).toBe(1);
  });

  test('both demos', async () => {
    const gate = await reportOn(['demo', ...NO_MODELS]);
    expect(gate.plots).toEqual(['Questions against noise', 'Pass rates against sigma', 'False alarms', 'Recall@3']);

    const guard = await reportOn(['demo', '--guard', '--json']);
    expect(guard.plots).toEqual(['Leverage', "The artifact's share of the top 10", 'Top-1', 'Precision@5']);
    const labels = guard.page.getByRole('img', { name: 'Top-1' }).locator('[aria-label=text] text');
    expect(await labels.allTextContents()).toEqual(guard.run.rows().map(({ top1 }) => `${Math.round(100 * top1)}%`));
  });
});
