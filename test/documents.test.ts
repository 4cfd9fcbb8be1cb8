// Whole files, as programs save them. Each format's rules are tested beside its reader.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { locate } from '../src/documents/locate.ts';
import { listFiles, readDocuments } from '../src/documents/source.ts';
import { ROOT } from './support/command.ts';

async function documentAt(...path) {
  const { documents } = await readDocuments((await listFiles(join(...path))).files[0]);
  expect(documents).toHaveLength(1);
  return documents[0];
}

test.each([
  ['strike.docx', 'The fee is $40 a month.'],
  ['del-and-hidden.html', 'Fee: $40.'],
  ['superscript.pdf', 'The fee is $30^1 a month.\n\nThe limit is 10^6 requests.'],
  ['sup-in-cell.html', 'Plan: Max; Calls: 10^6\n\nPlan: Mini; Calls: $30^1'],
  ['field.docx', 'The contract ends on 31 March 2027.'],
  ['icon-cell.html', 'Plan: Basic; SSO: No\n\nPlan: Pro; SSO: Yes'],
  ['hyphen.pdf', 'Staff may re-sign the form. The plan is for full-time staff and the fee is non-refundable.'],
  ['pagebreak.pdf', 'Staff who are on probation may not work from abroad.\n\nAcme Handbook - Page 1\n\nAcme Ltd'],
  ['comment.md', '# Fees\n\n\n\nThe fee is 30 euros.\n'],
  [
    'qp.eml',
    '# Fee\n\nFrom: a@example.com\n\nThe yearly membership fee for all staff in the Leeds office is €1250 and it is not refundable.',
  ],
  ['nohead.csv', 'Basic; 10; 5\n\nPro; 30; 20'],
  ['pl.txt', 'Zażółć gęślą jaźń. Opłata wynosi 30 złotych.'],
  [
    'rates.xlsx',
    '# Rates\n\n## Staff rates\n\nSite: Leeds; Role: Baker; Overhead: 47.5%; From: 9 Mar 2026\n\nSite: Leeds; Role: Driver; Overhead: 12.0%; From: 1 Apr 2026',
  ],
])('%s reads as it looks', async (name, text) => {
  expect((await documentAt(ROOT, 'test/fixtures/documents', name)).text).toBe(text);
});

describe('saved by LibreOffice', () => {
  const saved = (name) => documentAt(ROOT, 'test/fixtures/libreoffice', name);
  const placeOf = (document, words) => locate(document, document.text.indexOf(words));

  test.each(['handbook.docx', 'handbook.pdf', 'plans.pptx'])(
    '%s has no struck, hidden or joined text',
    async (name) => {
      const { text } = await saved(name);
      expect(text).toContain('The fee is $40 a month for 10^6 calls and no CO2.');
      expect(text).toContain('Read [the terms](https://example.com/terms) first.');
      expect(text).not.toMatch(/45 days|Say 99|\$301|Draft/);
    },
  );

  test.each(['handbook.docx', 'handbook.pdf'])(
    '%s keeps its rows and sentences over the ends of pages',
    async (name) => {
      const { text } = await saved(name);
      expect(text.match(/^Plan: .*/gm)).toEqual([
        'Plan: Basic; Support: Mail only, on working days from nine to five; Price: 10',
        'Plan: Team with a name that is long enough to wrap; Support: Phone; Price: 200',
        'Plan: Free; Price: 0',
        ...Array.from({ length: 18 }, (_, i) => `Plan: Plan ${i + 1}; Support: Chat; Price: ${7 * i + 7}`),
      ]);
      expect(
        text.match(
          /Staff in office \d+ who are still on probation may not work from abroad for longer than \d+ days in any one year of their contract\./g,
        ),
      ).toHaveLength(12);
      expect(text).toMatch(/^3\. Start\.$.*Before tax\./ms);
      expect(text).not.toMatch(/Page \d|Arda Handbook.*Arda Handbook/s);
    },
  );

  test('a workbook shows its visible cells, and is cited by sheet and row', async () => {
    const document = await saved('rates.xlsx');
    expect(document.text.split('\n\n')).toEqual([
      '# Rates',
      '## Rates for 2026',
      'Office: Leeds; Share: 47.5%; From: 9 Mar 2026; Fee: £1,250.00',
      'Office: Leeds; Share: 12.0%; From: 1 Apr 2026; Fee: £2,500.00',
      'Office: York; Share: 5.0%; From: 1 May 2026; Fee: £40^1',
      '# Contacts',
      'Name: Zoë; Team: Sales; Site: [Sales page](https://example.com/sales)',
    ]);
    expect(placeOf(document, 'York')).toEqual({ sheet: 'Rates', row: 7 });
    expect(placeOf(document, 'Zoë')).toEqual({ sheet: 'Contacts', row: 2 });
  });

  test('slides keep their numbers past a hidden one', async () => {
    const document = await saved('plans.pptx');
    expect(placeOf(document, 'Notes: Discounts end in May.')).toEqual({ slide: 1 });
    expect(placeOf(document, '# Plans\n\nPlan: Basic; Seats: 5; Price: 10')).toEqual({ slide: 3 });
    expect(document.text).toMatch(/Notes: Discounts end in May\.\n\n# Plans\n\nPlan: Basic; Seats: 5; Price: 10/);
  });
});

const PUBLIC = join(process.env.GROUNDWIRE_SHARED ?? join(ROOT, '../shared'), 'cases/files/public');
if (!existsSync(PUBLIC)) {
  process.stderr.write(
    `LEFT OUT: the tests on other projects' files, because ${PUBLIC} is missing. Set GROUNDWIRE_SHARED.\n`,
  );
}

test.runIf(existsSync(PUBLIC)).each([
  ['docx_checkboxes.docx', /^\[[ x]\] /gm, 12],
  ['docx_checkboxes.docx', /^\[x\] /gm, 8],
  ['equations.docx', /an inline equation: A=πr\^2\.(?=\n\n-)/g, 1],
  ['docx_list_resumed_numbering.docx', /^3\. Third/gm, 1],
  ['strikethrough.docx', /^Sold out$/g, 1],
  [
    'nics-background-checks-2015-11.pdf',
    /^State \/ Territory: [A-Za-z ]+; Permit: [\d, ]+; .*; Totals: [\d, ]+$/gm,
    56,
  ],
  ['issue-71-duplicate-chars.pdf', /青岛理工大学/g, 1],
])("another project's %s has %s %i times", async (name, pattern, count) => {
  expect((await documentAt(PUBLIC, name)).text.match(pattern)).toHaveLength(count);
});
