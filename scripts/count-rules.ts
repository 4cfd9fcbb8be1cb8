// How often each rule that overrules or helps the trained checker holds, on labelled claims. No model is run.
import { allRows } from '../bench/support/grounding.ts';
import { sideOf } from '../bench/support/held-out.ts';
import { LEXICAL } from '../src/verify/checkers/checker.ts';
import { examine } from '../src/verify/examine.ts';
import type { Inquiry } from '../src/verify/finding.ts';
import type { Case } from '../src/verify/input.ts';
import { unitsOf, writtenItems } from '../training/prepare/examples.ts';

type Labelled = Case & { isWrong(start: number, end: number): boolean };

const RULES: Record<string, (inquiry: Inquiry) => boolean> = {
  'claims that a model would read': () => true,
  'unknown address or code; misquotation': ({ fault }) => fault?.verdict === 'unsupported',
  'wrong unit, bound, row or comparison; superseded': ({ fault }) => fault?.verdict === 'contradicted',
  'figure that is changed or from nowhere': ({ isPlainlyUnbacked }) => isPlainlyUnbacked,
  'another passage disagrees': ({ disagreement }) => disagreement !== undefined,
  'a working is shown to the model': ({ reckoning }) => reckoning.workings.length > 0,
};

const written = writtenItems('training').flatMap(({ passages, claims }) =>
  claims.map(
    ({ question, text, label }): Labelled => ({
      question,
      answer: text,
      passages: passages.map(({ text }) => text),
      titles: passages.map(({ title }) => title),
      isWrong: () => label === 'unsupported' || label === 'contradicted',
    }),
  ),
);
const ragtruth = allRows('ragtruth')
  .filter(({ group }) => sideOf(group) === 'training')
  .map(
    ({ question, answer, context, spans = [] }): Labelled => ({
      question,
      answer,
      passages: [context],
      isWrong: (start, end) => spans.some(([from, to]) => unitsOf(answer, from) < end && unitsOf(answer, to) > start),
    }),
  );

const withoutModel = { ...LEXICAL, readsSentences: true, check: async () => [] };
for (const [name, rows] of Object.entries({ written, ragtruth })) {
  const counts = Object.fromEntries(Object.keys(RULES).map((rule) => [rule, { right: 0, wrong: 0 }]));
  for (const row of rows) {
    const [findings = []] = await examine([row], withoutModel, {});
    for (const inquiry of findings.filter((finding) => finding.kind === 'weighed')) {
      const label = row.isWrong(inquiry.claim.start, inquiry.claim.end) ? 'wrong' : 'right';
      for (const [rule, holds] of Object.entries(RULES)) counts[rule]![label] += Number(holds(inquiry));
    }
  }
  console.log(name);
  console.table(counts);
}
