import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { openIndexWith } from '../src/collection/open-index.ts';
import { openIndex } from '../src/index.ts';
import { plantedModel } from './support/answerability.ts';
import { hasChromium } from './support/browser.ts';
import { folderWith, ROOT } from './support/command.ts';
import { handbookIndex, heldVerifier, NO_MODELS, QUESTION, serve, spawnServer } from './support/http-server.ts';
import {
  brightnessOf,
  expectAsText,
  expectInView,
  expectRoomForFingers,
  expectToFit,
  markup,
  PHONE,
  pageOpener,
} from './support/pages.ts';

describe.runIf(hasChromium('the tests of the playground'))('the playground', () => {
  const open = pageOpener();
  const serveSource = (source, flags = []) =>
    spawnServer([source, ...NO_MODELS, ...flags], { env: { GROUNDWIRE_CACHE: folderWith() } });
  const textOf = (page, selector) => page.locator(selector).filter({ visible: true }).textContent();

  async function ask(page, question) {
    await page.getByLabel('Question', { exact: false }).first().fill(question);
    await Promise.all([page.waitForResponse('**/v1/ask'), page.keyboard.press('Enter')]);
    await page.locator('.gate').waitFor();
  }

  async function check(page, answer, sources) {
    await page.getByLabel('Answer', { exact: true }).fill(answer);
    await page.getByLabel('Its sources').fill(sources);
    await page.getByRole('button', { name: 'Check', exact: true }).click();
  }

  test('answers with evidence, refuses with a reason, fits a dark phone, and loads only from its server', async () => {
    const { url, get } = await serve({ index: await handbookIndex() });
    const { page, requests, faults } = await open(url, PHONE);
    await page.getByText('Ask something that the documents answer').waitFor();

    await ask(page, QUESTION);
    expect(await textOf(page, '.answer')).toBe('Employees get 28 days of annual leave.');
    expect(await textOf(page, '.sources mark')).toBe('Employees get 28 days of annual leave.');
    await expectToFit(page);
    expect(await brightnessOf(page)).toBeLessThan(60);

    await ask(page, 'Which volcano erupted first?');
    expect(await textOf(page, '.refusal')).toMatch(/2σ is needed.*off-topic questions.*Nearest miss.+/);
    expect(await page.locator('.candidates .good').count()).toBe(0);

    await ask(page, 'Thanks!');
    expect(await textOf(page, '.outcome .split')).toMatch(/Small talk.*No passage was searched/);

    expect(faults).toEqual([]);
    expect(requests.filter((request) => !request.startsWith(`${url}/`))).toEqual([]);
    expect((await get('/')).headers['content-security-policy']).toMatch(/^default-src 'none'(?!.*unsafe)/);
  });

  test.each([
    ['calibrated', []],
    ['noise-floor', ['--gate', 'noise-floor']],
    ['relaxed', ['--gate', 'noise-floor', '--min-results', '1']],
  ])('the slider shows what the %s gate decides at each sigma', async (_, flags) => {
    const { url, post } = await serveSource(join(ROOT, 'examples/handbook'), flags);
    const { page, faults } = await open(url);
    const text = 'How many days of sick leave are paid?';
    await ask(page, text);

    const positions = [];
    const counts = new Set();
    for (const sigma of [0, 0.7, 2, 3.2, 6]) {
      await page.getByRole('slider').fill(String(sigma));
      await page.getByText(`At ${sigma}σ,`).waitFor();
      const { evidence } = (await post('/v1/search', { text, sigma })).body;
      const passing = page.locator('.candidates summary', { hasText: 'Passes' }).locator('.name');
      expect(await passing.allTextContents()).toEqual(evidence.map(({ documentId, line }) => `${documentId}:${line}`));
      expect(await page.locator('.gate circle[fill="var(--accent)"]').count()).toBe(evidence.length);
      positions.push(Number(await page.locator('.threshold line').getAttribute('x1')));
      counts.add(evidence.length);
    }
    expect(counts.size).toBeGreaterThan(1);
    expect(positions).toEqual([...new Set(positions)].sort((a, b) => a - b));

    await page.getByRole('slider').press('ArrowLeft');
    await page.getByRole('button', { name: 'Ask again at 5.9σ' }).press('Enter');
    const { status } = (await post('/v1/ask', { text, sigma: 5.9 })).body;
    await page.getByRole('button', { name: 'Back to 5.9σ' }).waitFor();
    await page.locator('.heading .badge', { hasText: status === 'answered' ? 'Answered' : 'Refused' }).waitFor();
    expect(await page.getByRole('slider').inputValue()).toBe('5.9');
    expect(faults).toEqual([]);
  });

  test("the slider reaches an off-topic question's score, and a lowered sigma can be reset", async () => {
    const { url, post } = await serve({ index: await handbookIndex() });
    const { page } = await open(url);
    const text = 'Zebra xylophone?';
    const { zScore } = (await post('/v1/search', { text })).body;
    expect(zScore).toBeLessThan(0);
    await ask(page, text);
    const slider = page.getByRole('slider');
    await slider.press('Home');
    await page.getByText(/passages? would pass/).waitFor();
    await page.getByRole('button', { name: 'Back to 2σ' }).click();
    await page.getByText('At 2σ, the question would be refused.').waitFor();

    await slider.press('Home');
    await page.getByRole('button', { name: 'Ask again' }).click();
    await page.getByText(/Questions are asked at -\dσ/).waitFor();
    await page.getByText(/passages? would pass/).waitFor();
    await page.getByRole('button', { name: 'Reset' }).click();
    await page.getByText('2σ is needed').waitFor();
    expect(await page.getByText('Questions are asked at').count()).toBe(0);

    await slider.fill('6');
    await page.getByText('<0.001% of noise').waitFor();
  });

  test('shows both thresholds, and which of them refused', async () => {
    const index = await openIndexWith(
      { embedder: 'hashing', reranker: false, answerability: 0.5 },
      plantedModel(() => 0.2),
    );
    await index.add([{ id: 'leave', text: 'Employees get 28 days of annual leave.' }]);
    const { page } = await open((await serve({ index })).url);
    await ask(page, QUESTION);
    expect(await textOf(page, '.refusal')).toMatch(
      /cover the subject, but don't answer.*20% likely.*50% is needed.*28 days/,
    );
    expect(await textOf(page, '.gate')).toMatch(/Threshold 2σ.*Answer threshold 50%: the best passage is 20% likely/);
    await page.getByRole('slider').press('End');
    await page.getByText('no passage got far enough to be read').waitFor();
  });

  test('marks a result whose question was edited, and asks what is in the box', async () => {
    const { page } = await open((await serve({ index: await handbookIndex() })).url);
    await ask(page, QUESTION);
    const box = page.locator('#question');
    await box.fill('How often must the VPN client be updated?');
    await page.getByRole('status').getByText(`Out of date: this is for “${QUESTION}”`).waitFor();
    await page.getByRole('slider').fill('1');
    await page.getByRole('button', { name: 'Ask again at 1σ' }).click();
    await page.locator('.answer').getByText('every quarter').waitFor();
    expect(await page.locator('.stale').count()).toBe(0);
  });

  test('the example replaces nothing that was typed, and a check can be cancelled', async () => {
    const verifier = heldVerifier();
    const { page, faults } = await open((await serve({ verifier })).url);
    const answer = page.getByLabel('Answer', { exact: true });
    const call = async (place) => {
      await expect.poll(() => verifier.calls.length, { timeout: 60_000 }).toBe(place + 1);
      return verifier.calls[place];
    };
    await check(page, 'My answer.', 'My source.');
    const { signal } = await call(0);
    await page.getByRole('button', { name: 'Cancel' }).click();
    await page.getByRole('status').getByText('Cancelled.').waitFor();
    await expect.poll(() => signal.aborted, { timeout: 60_000 }).toBe(true);

    await page.getByRole('button', { name: 'Try an example' }).click();
    (await call(1)).release();
    await page.getByRole('heading', { name: 'not backed' }).waitFor();
    expect(await page.getByText('Out of date').count()).toBe(0);
    await answer.fill('The example, edited.');
    await page.getByText('Out of date').waitFor();
    await page.getByRole('button', { name: 'Back to my text' }).click();
    expect([await answer.inputValue(), await page.getByLabel('Its sources').inputValue()]).toEqual([
      'My answer.',
      'My source.',
    ]);
    await page.getByRole('button', { name: 'Try an example' }).click();
    expect(await answer.inputValue()).toBe('The example, edited.');
    expect(faults).toEqual([]);
  });

  test("on a phone, the button and a claim's reason are in view, and tables are drawn with their text as text", async () => {
    const { page } = await open((await serve({ index: await handbookIndex() })).url, PHONE);
    await page.getByRole('button', { name: 'Check an answer' }).click();
    await expectInView(page.getByRole('button', { name: 'Check', exact: true }));
    await expectRoomForFingers(page);

    const table = (fee) => `| Service | Fee |\n| --- | --- |\n| Post | ${fee} pounds |\n| ${markup('cell')} | - |`;
    const filler = 'The shop opens at nine every day of the week. '.repeat(25);
    await check(page, `It closes at 6 p.m. ${filler}\n\n${table(12)}`, `It closes at 5 p.m. ${filler}\n\n${table(5)}`);
    await page.getByRole('button', { name: /: It closes at 6/ }).click();
    await expectInView(page.locator('.pair .muted'));
    expect(await textOf(page, '.pair .muted')).not.toMatch(/\."?\./);

    expect(await page.locator('.answer th').allTextContents()).toEqual(['Service', 'Fee']);
    expect(await page.locator('.sources td').allTextContents()).toEqual(['Post', '5 pounds', markup('cell'), '-']);
    await page.getByRole('button', { name: /: 12 pounds/ }).click();
    await expectInView(page.locator('.pair .muted'));
    expect(await page.locator('.sources td mark').allTextContents()).toContain('5 pounds');
    expect((await textOf(page, '.answer')) + (await textOf(page, '.sources'))).not.toContain('|');
    await expectAsText(page, ['cell']);
    await expectToFit(page);
  });

  test('without a source it checks answers, and a claim chosen by keyboard highlights its evidence', async () => {
    const verifier = heldVerifier();
    const { page } = await open((await serve({ verifier })).url);
    await page.getByText('start the server with a source').waitFor();
    expect(await page.getByRole('button', { name: 'Ask' }).count()).toBe(0);

    for (const text of [
      'The shop opens at nine. The fee is 12 pounds.',
      'The fee is 5 pounds.\n---\nThe shop opens at nine.',
      '',
    ]) {
      await page.keyboard.press('Tab');
      await page.keyboard.insertText(text);
    }
    await page.keyboard.press('Enter');
    await page.getByRole('status').getByText('Checking each claim').waitFor();
    await expect.poll(() => verifier.calls.length, { timeout: 60_000 }).toBe(1);
    verifier.calls[0].release();

    await page.getByRole('button', { name: 'Contradicted: The fee is 12 pounds.', pressed: true }).waitFor();
    expect(await page.locator('.sources mark').allTextContents()).toContain('The fee is 5 pounds.');
    for (const key of ['Tab', 'Tab', 'Tab', 'Space']) await page.keyboard.press(key);
    await page.getByRole('button', { name: 'Supported: The shop opens at nine.', pressed: true }).waitFor();
    expect(await page.locator('.sources mark').allTextContents()).toEqual(['The shop opens at nine.']);
  });

  test("marks an LLM's unbacked claim, and moves the slider without calling it again", async () => {
    const generate = vi.fn(async () => ({ text: 'Employees get 45 days of annual leave.' }));
    const { page } = await open(
      (await serve({ index: await handbookIndex(), generator: { id: 'fake', generate } })).url,
    );
    await ask(page, QUESTION);
    expect(await textOf(page, '.outcome .split')).toMatch(/Flagged.*Contradicted/);
    await page.getByRole('slider').fill('1');
    await page.getByText('At 1σ,').waitFor();
    expect(generate).toHaveBeenCalledOnce();
  });

  test("shows the server's error, and its absence, in place of a result", async () => {
    const server = await serve({ maxBodyBytes: 200 });
    const { page } = await open(server.url);
    await check(page, 'The fee is 5 pounds.', 'The fee is 5 pounds.');
    await page.locator('.answer').waitFor();
    await check(page, 'The fee is 5 pounds.', 'Long. '.repeat(50));
    await page.getByRole('alert').getByText('--max-body-bytes').waitFor();
    expect(await page.locator('.answer').count()).toBe(0);

    await page.context().setOffline(true);
    await check(page, 'Yes.', 'Yes.');
    await page.getByRole('alert').getByText("can't be reached").waitFor();
  });

  test('asks for the key, and keeps it out of addresses and storage', async () => {
    const { url, post } = await serve({ index: await handbookIndex(), apiKey: 'open-sesame' });
    expect((await post('/playground/gate', { text: QUESTION })).status).toBe(401);
    const { page, requests } = await open(url);
    const enter = async (key) => {
      await page.locator('#key:focus').waitFor();
      await page.keyboard.insertText(key);
      await page.keyboard.press('Enter');
    };
    await enter('wrong');
    await page.getByText('The server refused that key.').waitFor();
    await page.getByLabel('Key').clear();
    await enter('open-sesame');

    // As when the server has been given another key since.
    await page.route('**/v1/ask', (route) => route.continue({ headers: { authorization: 'Bearer old' } }), {
      times: 1,
    });
    await page.locator('#question:focus').fill(QUESTION);
    await page.keyboard.press('Enter');
    await enter('open-sesame');
    expect(await textOf(page, '.answer')).toContain('28 days');
    const stored = await page.evaluate('JSON.stringify([localStorage, sessionStorage, document.cookie])');
    expect([page.url(), ...requests, stored].join()).not.toContain('sesame');
  });

  test('shows nothing outside a filter or a collection, however low sigma goes', async () => {
    const path = join(folderWith(), 'index.db');
    for (const collection of ['default', 'other']) {
      const index = await openIndex({ path, collection, embedder: 'hashing', reranker: false });
      const document = (team) => ({
        id: `${collection}-${team}`,
        text: `Employees of ${collection}-${team} get 28 days of annual leave.`,
        metadata: { team },
      });
      await index.add(['open', 'closed'].map(document));
      await index.close();
    }
    for (const [flags, query, allowed] of [
      [['--where', 'team=open'], '', /^default-open$/],
      [[], '?collection=other', /^other-/],
    ]) {
      const { url, post } = await serveSource(path, flags);
      const { page } = await open(`${url}/${query}`);
      await ask(page, QUESTION);
      await page.getByRole('slider').fill('0');
      await page.getByText('At 0σ,').waitFor();
      const named = (await page.content()).match(/(?:default|other)-(?:open|closed)/g);
      expect(named.filter((name) => !allowed.test(name))).toEqual([]);
      if (query) continue;
      expect((await post('/playground/gate', { text: QUESTION, where: { team: 'closed' } })).body.candidates).toEqual(
        [],
      );
      expect((await post('/playground/gate', { text: QUESTION, collection: 'other' })).status).toBe(404);
    }
  });

  test('shows markup in a document, file name, question, answer or collection as text', async () => {
    const folder = folderWith({
      [`${markup('file')}.txt`]: `Employees get 28 days of annual leave ${markup('document')}.`,
    });
    const { url } = await serveSource(folder);
    const { page, faults } = await open(url);
    await ask(page, `${QUESTION} ${markup('question')}`);
    await page.getByRole('button', { name: 'Check an answer' }).click();
    await check(page, `The fee is 12 pounds ${markup('answer')}.`, markup('source'));
    await page.getByRole('heading', { name: 'not backed' }).waitFor();
    await expectAsText(page, ['file', 'document', 'answer', 'source']);
    expect(faults).toEqual([]);

    await page.goto(`${url}/?collection=${encodeURIComponent(markup('collection'))}`);
    await expectAsText(page, ['collection']);
  });
});
