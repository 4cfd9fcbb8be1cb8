// What code settles, shown with a checker that believes whatever it reads, and with the lexical method.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LEXICAL } from './checkers/checker.ts';
import { trainedChecker } from './checkers/trained.ts';
import { lastEvent } from './release/outcome.ts';
import { release } from './release/release.ts';
import { verifierFrom } from './verifier.ts';

const verifierOf = (checker, method, threshold = 0.5) =>
  verifierFrom({ config: { format: 1, method, ...checker.riskModel, threshold }, checker });
const lexical = verifierOf(LEXICAL, 'lexical');

async function believed(answer, context, question = '') {
  const premises = [];
  const mark = async (pairs) => {
    premises.push(...pairs.map(([premise]) => premise));
    return pairs.map(() => ({ probabilities: [0.997, 0.001, 0.001, 0.001], tokens: [], truncated: false }));
  };
  const verifier = verifierOf(trainedChecker({ id: 'credulous', mark }), 'claims');
  const result = await verifier.verify({ question, answer, context });
  const [claim] = result.claims;
  const words = claim?.offending.map(({ start, end }) => answer.slice(start, end));
  return { ...result, claim, words, read: premises.join('\n') };
}

const LINKS = 'Reset it on the [account page](https://acme.com/account/reset), or write to help@acme.com.';
const CODE =
  "Pass `--no-cache` to `brisk build`.\n\n```js\nconst client = new Vault({ timeoutMs: 5000 });\nclient.upload('a.pdf');\n```";
const TABLE = '| Region | Q1 | Q2 |\n|---|---|---|\n| North | 410 | 520 |\n| South | 300 | 275 |';

test.each([
  [
    'Reset it [here](https://acme.com/account/recover).',
    'Reset it [here](https://ACME.com/account/reset/).',
    LINKS,
    'https://acme.com/account/recover',
  ],
  [
    'Use <a href="https://acme.net/account/reset">this</a>.',
    'Use <a href="https://acme.com/account/reset">this</a>.',
    LINKS,
    'https://acme.net/account/reset',
  ],
  ['Write to care@acme.com.', 'Write to Help@acme.com.', LINKS, 'care@acme.com'],
  ['[Let me know](https://acme.org)!', 'It is done at acme.com.', LINKS, 'https://acme.org'],
  ['Add --skip-cache to it.', 'Add --no-cache to it.', CODE, '--skip-cache'],
  [
    '```js\nnew Vault({ timeout: 5000 });\n```',
    '```js\nconst mine = new Vault({\n  timeoutMs: 5000,\n});\n```',
    CODE,
    'timeout',
  ],
  ["```js\nclient.send('b.pdf');\n```", "```js\nawait client.upload('b.pdf'); // done\n```", CODE, 'send'],
  ['It has 100 MB/s.', 'It has 100 Mbps.', 'The link is 100 Mb/s.', '100 MB'],
  ['It ships in 5 days.', 'It ships in five working days.', 'Orders ship in 5 business days.', '5 days'],
  ['You get at least 30 seats.', 'You get no more than 30 seats.', 'You get up to 30 seats.', '30'],
  ['South sold 520 in Q2.', 'South sold 275 in Q2.', TABLE, '520'],
  ['You paid $29.99.', 'You paid $24.99.', '{"amount_cents":2499,"currency":"usd"}', '$29.99'],
  ['## Refunds within 90 days', '## Refunds within 30 days', 'You have 30 days to ask for a refund.', '90 days'],
])('%j is flagged whatever the model says, and %j is not', async (wrong, right, context, word) => {
  expect(await believed(wrong, context)).toMatchObject({ verdict: 'ungrounded', words: [word] });
  expect((await believed(right, context)).verdict).toBe('grounded');
});

test('the same number in another unit is no fault by itself where the evidence also uses the claimed unit', async () => {
  const [answer, trial] = ['Coming back four months later means repaying it.', 'New roles have a four-week trial.'];
  expect((await believed(answer, trial)).verdict).toBe('ungrounded');
  expect((await believed(answer, `${trial} If you come back within six months, repay it.`)).verdict).toBe('grounded');
});

describe('arithmetic', () => {
  const PRICES = 'The room costs $120, breakfast costs $18 and parking costs $10. Members get 25% off the room.';

  test.each([
    [
      'The room and breakfast cost $138 in total.',
      'The room costs $120, breakfast costs $18 and parking costs $10.',
      '$120 + $18 = $138',
    ],
    ['Members pay $90 for the room.', PRICES, '$120 − 25% = $90'],
    ['Three tickets cost 42 euros.', 'A ticket costs 14 euros.', 'Three × 14 euros = 42 euros'],
    ['Ana has 16 days left.', 'Ana has 25 days of leave and has used 9.', '25 days − 9 = 16 days'],
  ])('%j is worked out, for the model and in the reason', async (answer, context, sum) => {
    const { claim, read } = await believed(answer, context);
    expect(claim).toMatchObject({ verdict: 'supported', reason: expect.stringContaining(sum) });
    expect(read).toContain(sum.split(' = ')[1]);
  });

  test.each([
    ['The room and breakfast cost $130 in total.', PRICES],
    ['The room, breakfast and parking cost $138 in total.', PRICES],
    ['Ana has 34 days left.', 'Ana has 25 days of leave and has used 9.'],
    ['Staff get 58 days of leave.', 'Staff get 28 days of leave. Refunds take 30 days.'],
  ])('%j, which the wrong figures or operation would give, is not', async (answer, context) => {
    expect((await believed(answer, context)).claim.reason).not.toContain('Worked out');
    expect((await lexical.verify({ answer, context })).verdict).toBe('ungrounded');
  });

  test("the asker's figure is compared with the limit, and is no evidence", async () => {
    const bag = (kg) =>
      believed(`Your ${kg} kg bag is within the limit.`, 'Bags may weigh up to 23 kg.', `Is ${kg} kg OK?`);
    expect((await bag(19)).claim).toMatchObject({
      verdict: 'supported',
      reason: expect.stringContaining('19 kg is less'),
    });
    expect((await bag(27)).claim).toMatchObject({ verdict: 'contradicted', reason: '27 kg is more than 23 kg.' });
    const input = { question: 'Do I get 45 days?', answer: 'Staff get 45 days.', context: 'Staff get 28 days.' };
    expect((await lexical.verify(input)).verdict).toBe('ungrounded');
  });
});

describe('a quotation', () => {
  test.each([
    'Parking is free only for members.',
    'Parking is free, unless you are no member.',
    'If you are a member, parking is free.',
  ])('of %j needs its condition, unless the question has it', async (context) => {
    expect((await believed('Parking is free.', context)).claim.reason).toContain('condition');
    expect((await believed('Parking is free.', context, 'What do members get?')).verdict).toBe('grounded');
  });

  test.each([
    ['## Myths\n\nParking is free.', 'Myths'],
    ['These are false.\n\n- Fees are low.\n- Parking is free.', 'These are false'],
    ['Myth: Fees are low. Parking is free.', 'Myth:'],
    ['He wrote "Fees are low. Parking is free. Come along."', 'He wrote'],
    ['When you are a member,\nParking is free.', 'When you are'],
    ['For guests, no\nparking is free.', 'no parking'],
    ['Parking is free. That ended in May.', 'That ended'],
    [[{ title: 'Old rules', text: 'Parking is free.' }], 'Old rules'],
  ])('from %j goes to the model with what governs it', async (context, governor) => {
    expect((await believed('Parking is free.', context)).read).toContain(governor);
  });

  test.each([
    ['Parking is free. [1]', 'Fees are low. Parking\nis free. Lunch is at noon.'],
    ['## Visitors\n\n**Parking** is free.', '# Visitors\n\nParking is free.'],
    ['We accept:\n- Visa', 'We accept:\n- Cash\n- Visa'],
  ])('%j, which stands free or comes with that, needs no model', async (answer, context) => {
    expect(await believed(answer, context)).toMatchObject({ verdict: 'grounded', risk: 0, read: '' });
  });
});

test.each([
  [['# K100\nThe battery lasts 8 hours.', '# K200\nThe battery lasts 14 hours.']],
  [
    [
      { title: 'K100', text: 'The battery lasts 8 hours.' },
      { title: 'K200', text: 'The battery lasts 14 hours.' },
    ],
  ],
  [
    [
      { id: 'kettles/k100.md', text: 'The battery lasts 8 hours.' },
      { id: 'kettles/k200.md', text: 'The battery lasts 14 hours.' },
    ],
  ],
])('the question says which product the answer is about (%#)', async (context) => {
  const about = (product) => believed('The battery lasts 8 hours.', context, `How long does the ${product} last?`);
  expect((await about('K200')).claim).toMatchObject({ verdict: 'unsupported', reason: expect.stringMatching(/k100/i) });
  expect((await about('K100')).claim).toMatchObject({ verdict: 'supported', evidence: [{ passage: 0 }] });
});

test('a passage that disagrees is pointed to, and one that supersedes is the evidence', async () => {
  const beside = async (text) =>
    (await believed('The entry fee is $5.', ['The entry fee is $5.', { id: 'b', text }])).claim;
  expect(await beside('The entry fee is $8.')).toMatchObject({
    verdict: 'supported',
    reason: expect.stringContaining('$8'),
    disputedBy: { passage: 1, id: 'b' },
  });
  expect(await beside('Correction: the entry fee is now $8.')).toMatchObject({
    verdict: 'contradicted',
    evidence: [{ passage: 1 }, { passage: 0 }],
  });
  expect(await beside('The entry fee for children is $2.')).not.toHaveProperty('disputedBy');
});

describe('citation markers', () => {
  const context = [
    { id: 'times.md', text: 'The ferry leaves at 7:40.' },
    { id: 'fares.pdf', text: 'Bicycles travel free.' },
  ];
  const cited = async (answer) => {
    const { verdict, claims } = await lexical.verify({ answer, context });
    expect(verdict).toBe('grounded');
    return claims.flatMap(({ miscitations = [] }) =>
      miscitations.map(({ start, end, id }) => [answer.slice(start, end), id]),
    );
  };

  test.each([
    ['[2]', '[1]'],
    ['[^2]', '[^7]'],
    ['[doc2]', '[doc1]'],
    ['[ID:2]', '[ID:0]'],
    ['[citation:2]', '[1, 2]'],
    ['【2†source】', '【1†source】'],
    ['<sup>2</sup>', '[Source: times.md]'],
    ['(fares.pdf, p. 12)', '(rules.pdf, p. 12)'],
  ])('%s is right and %s is not, before the full stop or after it', async (right, wrong) => {
    for (const sentence of ['Bicycles travel free §.', 'Bicycles travel free. § The ferry leaves at 7:40.']) {
      expect(await cited(sentence.replace('§', right))).toEqual([]);
      expect(await cited(sentence.replace('§', wrong))).toEqual([[wrong, 'fares.pdf']]);
    }
  });

  test('may be for the sentences before their own, or for a part of it', async () => {
    expect(await cited('The ferry leaves at 7:40. Bicycles travel free. [1][2]')).toEqual([]);
    expect(await cited('The ferry leaves at 7:40 and bicycles travel free [1][2].')).toEqual([]);
  });
});

test.each([
  ['The office is in Australia.', 'The office is in Austria.'],
  ['Parking is offered to visitors.', 'Parking is not offered to visitors.'],
  ['**Pets allowed in the office**\n\n- Lunch is free.', 'Pets are not allowed in the office. Lunch is free.'],
  ['## Unlimited leave for all staff\n\nLunch is free.', 'Staff get leave. Lunch is free.'],
])('the lexical method flags %j', async (answer, context) => {
  expect((await lexical.verify({ answer, context })).verdict).toBe('ungrounded');
});

test('a checker that must take every sentence for a claim is spared topics and offers', async () => {
  const answer = '## Opening hours\n\nIt opens at nine. Which day do you mean?';
  expect((await lexical.verify({ answer, context: 'It opens at nine.' })).claims).toHaveLength(1);
});

test('a changed figure is flagged at any threshold, and a claim that passes by its threshold says so', async () => {
  const judged = async (answer) =>
    (await verifierOf(LEXICAL, 'lexical', 0.99).verify({ answer, context: 'Staff get 28 days of leave.' })).claims[0];
  expect(await judged('Staff get 45 days of leave.')).toMatchObject({ verdict: 'contradicted' });
  expect(await judged('Staff get ponies.')).toMatchObject({
    verdict: 'supported',
    reason: expect.stringContaining('differs'),
  });
});

describe.each([
  ['lexical', (answer, context) => lexical.verify({ answer, context })],
  ['claims', believed],
])('with the method %s', (_, verify) => {
  const FACTS = [
    'Full-time employees get 28 days of paid leave a year.',
    'Unused leave expires on 31 March, unless Dr. Ana Ruiz agrees.',
    'For sale items, no refunds are available.',
    'Contractors are eligible for the bonus only after five years at Acme Labs.',
  ];
  const context = FACTS.join(' ');

  test('adding anything with a new figure never leaves an answer grounded', async () => {
    const additions = fc.constantFrom(
      ...[
        'Full-time employees get § days of paid leave a year.',
        '## § days of leave',
        '**Your $§ bonus**',
        'Feel free to take § days.',
      ],
      ...[
        'Thanks for waiting § days!',
        "I don't know, maybe §.",
        'Shall I explain the §-day rule?',
        'Here are your § days:',
        '[^1]: § days',
        '(§ days)',
      ],
    );
    const holds = fc.asyncProperty(
      additions,
      fc.integer({ min: 400, max: 1900 }),
      fc.boolean(),
      async (addition, figure, isFirst) => {
        const parts = [addition.replace('§', figure), FACTS[0]];
        expect((await verify((isFirst ? parts : parts.reverse()).join('\n\n'), context)).verdict).toBe('ungrounded');
      },
    );
    await fc.assert(holds, { seed: 1, numRuns: 60 });
  });

  test("wrapping the context's lines never changes a verdict", async () => {
    const answers = fc.constantFrom(
      ...FACTS,
      'refunds are available.',
      'Contractors are eligible for the bonus',
      'Employees get 31 days of leave.',
    );
    const judged = async (answer, text) =>
      (await verify(answer, text)).claims.map(({ verdict, risk }) => [verdict, risk]);
    const holds = fc.asyncProperty(
      answers,
      fc.integer({ min: 12, max: 100 }),
      fc.constantFrom('\n', '\r\n'),
      async (answer, width, eol) => {
        const wrapped = context.replace(new RegExp(`(.{1,${width}})(?: |$)`, 'g'), `$1${eol}`);
        expect(await judged(answer, wrapped)).toEqual(await judged(answer, context));
      },
    );
    await fc.assert(holds, { seed: 1, numRuns: 80 });
  });
});

test.each([
  'No. Parking is $5 a day. Enjoy your stay! Lunch is free. [doc1] Bye.',
  '<think>Parking is free. Or is it? Let me look again.</think>\n## Fees\n\nYou pay:\n- $5 for parking [2]\n- $7 for lunch',
])('a stream of %j gets the results of the whole answer', async (answer) => {
  const mark = async (pairs) =>
    pairs.map(([, claim]) => ({ probabilities: /Enjoy/.test(claim) ? [0, 0, 0, 1] : [0.9, 0.1, 0, 0], tokens: [] }));
  const verifier = verifierOf(trainedChecker({ id: 'planted', mark }), 'claims');
  const input = { question: 'Is parking free?', context: ['Parking costs $5 a day.', 'Lunch is free.'] };
  const { draft } = await lastEvent(release(verifier, { ...input, answer: [...answer], policy: 'flag' }));
  expect(draft.verification.claims.length).toBeGreaterThan(1);
  expect(draft.verification).toEqual(await verifier.verify({ ...input, answer }));
});
