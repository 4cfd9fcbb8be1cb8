import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createVerifier } from '../src/index.ts';
import { hasChromium } from './support/browser.ts';
import { folderWith, groundwire, jsonLines } from './support/command.ts';
import { spawnServer } from './support/http-server.ts';
import {
  expectAsText,
  expectInView,
  expectRoomForFingers,
  expectToFit,
  markup,
  PHONE,
  pageOpener,
} from './support/pages.ts';
import { isUnsupported, logRow, traffic } from './support/traffic.ts';

const rows = await traffic({ backed: 80, missed: 10, caught: 20, wronged: 10 });
const logOf = (entries) => join(folderWith({ 'log.jsonl': jsonLines(entries) }), 'log.jsonl');
const review = (args, options) => spawnServer(args, { command: 'review', ...options });

describe('groundwire review', () => {
  test('keeps labels through a kill, leaves the log alone, and lets in only its own page', async () => {
    const log = logOf(rows);
    appendFileSync(log, '{"id":"half writ');
    const before = readFileSync(log, 'utf8');
    const { url, post, child, exited } = await review([log]);
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    let state = (await post('/review/state', {})).body;
    const { key } = state.next;
    for (const headers of [{ host: 'elsewhere.example' }, { origin: 'https://elsewhere.example' }]) {
      const refused = await post('/review/label', { key, label: 1 }, { headers });
      expect(refused).toMatchObject({ status: 403, body: { error: { message: expect.stringContaining('own page') } } });
    }
    expect((await post('/review/label', { key, label: 2 })).status).toBe(400);
    expect((await post('/review/finish', {})).body.error.message).toContain('give at least 50');
    expect(existsSync(`${log}.config.json`)).toBe(false);

    for (let count = 0; count < 50; count++)
      state = (await post('/review/label', { key: state.next.key, label: Number(isUnsupported(state.next.answer)) }))
        .body;
    child.kill('SIGKILL');
    expect((await exited).stderr).toContain('left out 1 row');

    const [finished] = (await groundwire(['review', log, '--finish', '--json'])).rows();
    expect(finished).toMatchObject({
      flagged: { total: 30, labelled: 25 },
      passed: { total: 90, labelled: 25 },
      rates: state.rates,
    });
    const config = JSON.parse(readFileSync(`${log}.config.json`, 'utf8'));
    expect(createVerifier({ config }).config).toEqual({ ...finished.calibration.config, method: 'lexical' });
    expect(readFileSync(log, 'utf8')).toBe(before);
  });

  test('refuses what is no log, and never writes over one', async () => {
    const log = logOf(rows.slice(0, 2));
    for (const [args, message] of [
      [[logOf([{ answer: 'Yes.', context: 'Yes.' }])], 'is not a log'],
      [[logOf([logRow({ question: 'Why?' })])], 'no checked answer'],
      [[log, '--labels', log], "doesn't otherwise use"],
      [[log, '--out', log], "doesn't otherwise use"],
    ]) {
      const run = await groundwire(['review', ...args, '--finish']);
      expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
    }
    expect(readFileSync(log, 'utf8')).toBe(jsonLines(rows.slice(0, 2)));
  });
});

test('groundwire gaps prints the most asked first, with escapes made harmless', async () => {
  const refused = (question) => logRow({ question, gate: { hasEvidence: false, nearest: 'office\x1b[2J.md' } });
  const questions = ['Are dogs\x1b[31m allowed?', 'Where can I park my car?', 'Where can I park my car today?'];
  const gaps = ['gaps', logOf([...questions.map(refused), rows[0]]), '--embedder', 'hashing'];
  const { status, stdout } = await groundwire(gaps);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /3 of 4 questions, in 2 gaps.*1\. Where can I park.*Asked 2 times: 2 refused.*Also: Where.*Nearest page: office.*2\. Are dogs/s,
  );
  expect(stdout).not.toContain('\x1b');
  expect((await groundwire([...gaps, '--top', '1', '--json'])).rows()).toMatchObject([{ count: 2, refused: 2 }]);
});

describe.runIf(hasChromium('the tests of the review page'))('the review page', () => {
  const open = pageOpener();
  const saved = (page, count) => page.getByText(`${count} labelled and saved`, { exact: true }).waitFor();

  test('takes a label from one key, takes it back, and ends by writing a config', async () => {
    const log = logOf(rows);
    const { url, post, child, exited } = await review([log]);
    let state = (await post('/review/state', {})).body;
    for (let count = 0; count < 48; count++)
      state = (await post('/review/label', { key: state.next.key, label: Number(isUnsupported(state.next.answer)) }))
        .body;
    const { page, requests, faults } = await open(url);
    const answer = page.locator('.answer');
    expect(await answer.textContent()).toBe(state.next.answer);
    expect(await page.locator('.sources mark').textContent()).toContain('is 5 pounds');
    const finish = page.getByRole('button', { name: 'Calibrate and save' });
    expect(await finish.isDisabled()).toBe(true);

    for (const key of ['Control+u', 'n']) await page.keyboard.press(key);
    await page.getByText('the 1 answer marked').waitFor();
    await page.keyboard.press('z');
    await answer.getByText(state.next.answer).waitFor();
    for (const count of [49, 50]) {
      await page.keyboard.press(isUnsupported(await answer.textContent()) ? 'u' : 's');
      await saved(page, count);
    }
    const { flagged, passed } = (await post('/review/state', {})).body;
    expect([flagged.unsupported - state.flagged.unsupported, passed.labelled]).toEqual([
      Number(isUnsupported(state.next.answer)),
      25,
    ]);
    expect(await page.getByRole('row', { name: 'Flags that are right' }).textContent()).toMatch(
      new RegExp(`${4 * flagged.unsupported}% \\d+% to \\d+%`),
    );

    await finish.click();
    await page.getByText('Fitted to 50 labels').waitFor();
    expect(JSON.parse(readFileSync(`${log}.config.json`, 'utf8'))).toMatchObject({ format: 1, method: 'lexical' });
    expect([faults, requests.filter((request) => !request.startsWith(`${url}/`))]).toEqual([[], []]);

    child.kill('SIGINT');
    expect((await exited).status).toBe(0);
    const shown = await answer.textContent();
    await page.keyboard.press('s');
    await page.getByRole('alert').getByText("can't be reached").waitFor();
    expect(await answer.textContent()).toBe(shown);
  });

  test('asks for the key, fits a phone, and shows logged text as text', async () => {
    const input = {
      question: markup('question'),
      answer: `The fee is 9 pounds ${markup('answer')}.`,
      context: [
        {
          id: markup('passage'),
          text: `The fee is 5 pounds ${markup('document')}. ${'It opens at nine. '.repeat(60)}`,
        },
      ],
    };
    const verification = await createVerifier({ method: 'lexical' }).verify(input);
    const log = logOf([logRow({ ...input, id: markup('id'), time: markup('time'), status: 'flagged', verification })]);
    const { url, post } = await review([log], { env: { GROUNDWIRE_API_KEY: 'sun' } });
    expect((await post('/review/state', {})).status).toBe(401);
    const { page, faults } = await open(url, PHONE);
    await page.getByLabel('Key').pressSequentially('sun\n');
    await saved(page, 0);
    await expectAsText(page, ['question', 'answer', 'passage', 'document', 'id', 'time']);
    await expectToFit(page);
    await expectRoomForFingers(page);
    const unsupported = page.getByRole('button', { name: 'Unsupported U' });
    await expectInView(unsupported);
    await unsupported.click();
    await page.getByText('Every answer in the log has had its turn.').waitFor();
    expect(faults).toEqual([]);
  });
});
