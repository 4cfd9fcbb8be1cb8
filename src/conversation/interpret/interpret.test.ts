import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isEnglish } from '../../models/english.ts';
import { keywordsOf } from '../../text/words.ts';
import { vocabularyOf } from './corpus.ts';
import { interpret } from './interpret.ts';

const PAGES = {
  'people/leave.md': ['Leave', 'Staff get 24 days of paid time off.', 'Bereavement leave is five days.'],
  'login.md': ['Signing in', 'Two-factor authentication is required.', 'Single sign-on is run by Keyvo.'],
  'travel.md': ['Travel', 'Meals are reimbursed.', 'Hotels cost up to 140 euros.', 'Taxis need a receipt.'],
  'site.md': ['The site', 'A parking permit costs 25 euros.', 'A lost badge costs 10 euros.', 'Each room has a plan.'],
  'terms.md': ['Supplier terms', 'Read the terms and conditions.', 'Send a purchase order (PO) to the webhook.'],
  'buying.md': ['Buying', 'A PO takes two days.', 'Finance signs each purchase order.', 'The NDA lasts four years.'],
  'old/buying.md': ['Old buying', 'Cheques were used.'],
};

function corpusOf(pages) {
  const texts = Object.values(pages).flatMap(([, ...passages]) => passages);
  const shared = (words, text) => keywordsOf(words).filter((stem) => keywordsOf(text).includes(stem)).length;
  const ranked = (words) => texts.toSorted((a, b) => shared(words, b) - shared(words, a));
  const ids = Object.keys(pages);
  return {
    isEnglish,
    matching: async (words, count) => ranked(words).filter((text, at) => at < count && shared(words, text) > 0),
    vocabulary: async () => vocabularyOf(texts),
    async closest(tried) {
      const scores = tried.map((text) => shared(text, ranked(text)[0]) / keywordsOf(text).length ** 0.1);
      return scores.indexOf(Math.max(...scores));
    },
    documents: async () => ids.map((id) => ({ id, titles: [pages[id][0]] })),
    onlyDocument: async () => (ids.length > 1 ? null : ids[0]),
  };
}

const corpus = corpusOf(PAGES);
const searched = async (message, within = corpus) => (await interpret(message, within)).parts.map(({ text }) => text);
const RAMBLE =
  'Hi, sorry to bother you. Our boiler broke over the weekend, and the plumber could only come on Tuesday, so I have been running around a lot and am behind with everything.';

describe('what is searched for', () => {
  test.each([
    ['Berevement days', 'Bereavement days'],
    ['how much is a parkng permitt?', 'how much is a parking permit?'],
    ['are meals reimbersd', 'are meals reimbursed'],
    ['where is the webhok', 'where is the webhook'],
    ['my bagde is lost', 'my badge is lost'],
    ['my bagde is lsot', 'my badge is lost'],
    ['How much PTO do I get?', 'How much paid time off do I get?'],
    ['who runs sso', 'who runs single sign-on'],
    ['Is 2FA required?', 'Is two-factor authentication required?'],
    ['Who signs a PO?', 'Who signs a PO (purchase order)?'],
    ['How long does a purchase order take?', 'How long does a purchase order (PO) take?'],
    ['How long is the non-disclosure agreement?', 'How long is the non-disclosure agreement (NDA)?'],
    [`${RAMBLE} What does a parking permit cost? Thanks so much.`, 'What does a parking permit cost?'],
    [`${RAMBLE} I lost my badge. What does a new one cost?`, 'I lost my badge. What does a new one cost?'],
    [`${RAMBLE} I lost my badge. Who wrote Moby Dick?`, 'Who wrote Moby Dick?'],
    [`${RAMBLE} I was wondering how much hotel rooms cost.`, 'how much hotel rooms cost.'],
    [`${RAMBLE.slice(0, -1).replace('.', ',')}, so are the meals reimbursed?`, 'are the meals reimbursed?'],
    [`Give short answers. ${RAMBLE} Tell me the hotel limit.`, 'Tell me the hotel limit.'],
    [`${RAMBLE} Unsure? Say so.\nQuestion: hotel price limit\nAnswer:`, 'hotel price limit'],
  ])('%s', async (message, question) => {
    expect(await searched(message)).toEqual([question]);
  });

  test.each([
    ['Who runs the login? And what is a hotel?', 'Who runs the login?', 'what is a hotel?'],
    ['1. when is lunch\n2. who runs parking', 'when is lunch?', 'who runs parking?'],
    ['Two things: who runs sign-on, and how long is paid leave?', 'who runs sign-on?', 'how long is paid leave?'],
    ['Abroad, when is lunch and where is parking', 'Abroad, when is lunch?', 'Abroad, where is parking?'],
    [
      'How many days of paid time off do I get and who wrote Emma?',
      'How many days of paid time off do I get?',
      'who wrote Emma?',
    ],
    ['When is lunch and who wrote Emma?', 'When is lunch?', 'who wrote Emma?'],
    [
      'What does a parking permit cost? Who issues it?',
      'What does a parking permit cost?',
      'Who issues the parking permit?',
    ],
    ['How long is bereavement and who gets leave?', 'How long is bereavement?', 'who gets leave for the bereavement?'],
    ['How long is bereavement and where is parking?', 'How long is bereavement?', 'where is parking?'],
    ['Are meals, taxis and hotels paid?', 'Are meals paid?', 'Are taxis paid?', 'Are hotels paid?'],
    [
      'What is the price of a taxi and a lost badge?',
      'What is the price of a taxi?',
      'What is the price of a lost badge?',
    ],
  ])('%s is several', async (message, ...questions) => {
    const { steps, parts } = await interpret(message, corpus);
    expect([steps, parts]).toEqual([['several'], questions.map((text) => ({ text, chances: questions.length }))]);
    expect((await interpret(message, corpus, 'words')).steps).toEqual([]);
  });

  test.each([
    'Is there a motel or a permit for barking?',
    'Is it run by Keyva?',
    'is it run by keyva',
    'my bagde is in the hotle',
    'On a trip, are the meals reimbursed?',
    'Hotelz Inc is where?',
    'What do `permitt`, permitt_id, --permitt and permitt2 do?',
    'where did tony romo play',
    'the webhooks doesnt work',
    'Can I work in the US?',
    'What is the GDP of Peru?',
    'Which new digital artists played at the summer festival?',
    'Where are the terms and conditions?',
    'What is the difference between meals and hotels?',
    'Can I book hotels and plan my trip?',
    'When and where is lunch?',
    'How much you pay for a hotel room is up to you. Where is the receipt?',
    'I lost my badge. What does a new one cost?',
    'Where is my badge? Can you help?',
    'what was f. scott fitzgerald?',
    `Give short answers. ${RAMBLE}`,
    'Wie viele Tage sind das und ist der Urlaub mit PTO?',
    `${RAMBLE} When I was away, the permitt was lost, and I had no time for it. ${RAMBLE}`,
  ])('%s is left as it is', async (message) => {
    expect(await interpret(message, corpus)).toEqual({
      steps: [],
      parts: [{ text: message, chances: 1 }],
      warnings: [],
    });
  });
});

test("no word is corrected in a corpus of another language, whose real words aren't known", async () => {
  const german = corpusOf({ a: ['Haus', 'Die Gebühr ist mit der Karte und nicht im Haus zu bezahlen.'] });
  expect(await searched('bezahlten', german)).toEqual(['bezahlten']);
});

test('initials that two phrases share alike are told apart by the other words, or not guessed at', async () => {
  const both = corpusOf({ a: ['A', 'It is paid time off.', 'Printers get the print test order.'] });
  expect(await searched('What is PTO?', both)).toEqual(['What is PTO?']);
  expect(await searched('Do printers need a PTO?', both)).toEqual(['Do printers need a print test order?']);
});

test('each remark that was tried counts as a chance, and questions past the limit are owned up to', async () => {
  const [{ chances }] = (await interpret(`${RAMBLE} I lost my badge. What does a new one cost?`, corpus)).parts;
  expect(chances).toBeGreaterThan(4);
  const many = [...'abcdefgh'].map((letter) => `Where is gate ${letter}1?`).join(' ');
  expect(await interpret(many, corpus)).toMatchObject({
    parts: { length: 6 },
    warnings: [expect.stringMatching(/first 6/)],
  });
});

describe('among pages that say the same of different things', () => {
  const ports = ['v1', 'v2'].map((version, n) => `relay ${version} > Setup\n\nThe server listens on port 700${n}.`);
  const relay = corpusOf({ a: ['', ...ports, 'Boiler > Server\n\nKeep the room cool and dry.'] });
  const question = 'Which port does the server listen on?';

  test('a long message keeps the remark that says which is meant, and no other', async () => {
    expect(await searched(`We run Relay v2. ${RAMBLE} ${question}`, relay)).toEqual([`We run Relay v2. ${question}`]);
    expect(await searched(`We run Relay. ${RAMBLE} ${question}`, relay)).toEqual([question]);
  });

  test('a question that says which needs no remark', async () => {
    const own = 'Which port does the v1 server listen on?';
    expect(await searched(`We also run v2. ${RAMBLE} ${own}`, relay)).toEqual([own]);
  });

  test('two codes are parted without the words around them', async () => {
    expect(await searched('Which ports do Relay v1 and v2 listen on?', relay)).toEqual([
      'Which ports do Relay v1 listen on?',
      'Which ports do Relay v2 listen on?',
    ]);
  });
});

describe('a question about a document', () => {
  const one = corpusOf({ 'lease.md': ['Allotment tenancy agreement', 'The rent is 85 pounds.'] });
  test.each([
    'tl;dr',
    'Summarize this',
    'What is this document about?',
    "What's this all about?",
    'What does this say?',
    'Please give me a short summary in three sentences',
    'What are the key points of the contract?',
    'Summarise the tenancy agreement',
    'summarize the lease',
  ])('%s', async (message) => {
    expect((await interpret(message, one)).documentId).toBe('lease.md');
  });

  test.each([
    ["What's in leave.md?", 'people/leave.md'],
    ['buying.md', 'buying.md'],
    ["What's covered in travel.md?", 'travel.md'],
    ['Are taxis covered in travel.md?', undefined],
    ['What does `old/buying.md` say?', 'old/buying.md'],
    ['Give me an overview of the travel policy', 'travel.md'],
    ['Summarize the supplier page', 'terms.md'],
    ['Summarize the plot of Hamlet', undefined],
    ['Summarize hamlet.pdf', undefined],
    ['Summarize the supplier', undefined],
    ['What does travel.md say about taxis?', undefined],
    ['Does the policy cover travel?', undefined],
    ["What's in the site?", undefined],
    ['Explain this travel rule', undefined],
  ])('%s is about %s', async (message, id) => {
    expect((await interpret(message, corpus)).documentId).toBe(id);
  });

  test('that could be any of several says so', async () => {
    expect(await interpret('Summarize this', corpus)).toMatchObject({
      steps: [],
      warnings: [expect.stringMatching(/Name one/)],
    });
  });
});

test('any message gives one to six parts, none of them blank', async () => {
  const words =
    'what|Who is|and|and a|meals|hotels|it|PTO|permitt|?|.|\n|1.|Question:|summarize|a.md|(|$&|Thanks|, so'.split('|');
  const messages = fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 60, size: 'max' });
  const holds = fc.asyncProperty(messages, async (said) => {
    const message = said.join(' ').trim();
    fc.pre(message !== '');
    const texts = await searched(message);
    return texts.length >= 1 && texts.length <= 6 && texts.every((text) => text.trim() !== '');
  });
  await fc.assert(holds, { seed: 1, numRuns: 300 });
});
