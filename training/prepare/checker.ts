// Prints the checker's examples, with claims and evidence as the product finds them:  checker.ts [tuning]
import { readShared } from '../../bench/support/data.ts';
import type { GroundingRow } from '../../bench/support/grounding.ts';
import { sideOf } from '../../bench/support/held-out.ts';
import { sample, seededRandom } from '../../src/math/random.ts';
import { tidy } from '../../src/text/markup.ts';
import { premiseOf } from '../../src/verify/checkers/premise.ts';
import { withoutMarkers } from '../../src/verify/citations/markers.ts';
import { splitClaims } from '../../src/verify/claims/split-claims.ts';
import { selectEvidence } from '../../src/verify/evidence/select.ts';
import { analyse, readSources, type Sources } from '../../src/verify/evidence/sources.ts';
import { type Example, print, type Range, rangeOf, sliceOf, unitsOf, type Written, writtenItems } from './examples.ts';

type Row = GroundingRow & { readonly unchecked_spans?: readonly Range[] };

const CLASSES = { supported: [0], unsupported: [1], contradicted: [2], nothing: [3], unbacked: [1, 2] } as const;
/** How many supported and unsupported claims each public set gives. */
const QUOTAS = {
  'grounding/ragtruth': [900, 650],
  'grounding/begin': [110, 110],
  'grounding/summedits': [60, 60],
  'grounding/expertqa': [70, 40],
  'training/claims/factcg': [60, 60],
  'training/claims/fool-me-twice': [60, 60],
} as const;
const CONTRAST_PASSAGES = 110;

const side = process.argv[2] === 'tuning' ? 'tuning' : 'training';
const random = seededRandom(1);

interface Given {
  readonly question: string;
  readonly sources: Sources;
  readonly statement: string;
}

/** Time goes by the token, so evidence is cut shorter than in use where two statements hold most of the claim's words. */
function bytesFor({ question, sources, statement }: Given): number {
  const claim = analyse(statement);
  const best = selectEvidence(sources, claim, analyse(question)).core.slice(0, 2);
  const held = [...claim.terms].filter((term) => best.some((at) => sources.statements[at]!.terms.has(term)));
  return held.length >= 0.7 * claim.terms.size ? 420 : 700;
}

/** `faults` are the words of the statement to mark. */
function exampleOf(
  source: string,
  given: Given,
  label: keyof typeof CLASSES,
  faults: readonly string[] | undefined,
  bytes = label === 'nothing' ? 150 + 550 * random() : bytesFor(given),
): Example {
  const { question, sources, statement } = given;
  const { ranked } = selectEvidence(sources, analyse(statement), analyse(question));
  const places = faults?.map((fault) => [statement.indexOf(fault), fault.length] as const);
  const spans = places?.every(([at, length]) => at >= 0 && length > 0)
    ? places.map(([at, length]) => rangeOf(statement, at, at + length))
    : undefined;
  const first = premiseOf(question, sources, ranked, bytes);
  return { source, first, second: statement, classes: CLASSES[label], spans };
}

function clean(markdown: string): string {
  return tidy(withoutMarkers(markdown));
}

function sourcesOf({ passages }: Written): Sources {
  return readSources(
    passages.map(({ text }) => text),
    passages.map(({ title }) => title),
  );
}

function writtenRuns(): Example[][] {
  const items = writtenItems(side).filter(({ claims }) => claims.length > 0);
  return items.flatMap((item, index) => {
    const sources = sourcesOf(item);
    const runs: Example[][] = [];
    for (const [at, { question, text, label, spans }] of item.claims.entries()) {
      const isWrong = label === 'unsupported' || label === 'contradicted';
      const faults = isWrong ? spans?.map((span) => clean(sliceOf(text, span))) : [];
      const previous = item.claims[at - 1];
      const isTwin =
        isWrong &&
        previous?.label === 'supported' &&
        text.startsWith(sliceOf(previous.text, [0, (spans?.[0]?.[0] ?? 2) - 2]));
      if (!isTwin) runs.push([]);
      // Many callers give no question.
      const asked = (index + runs.length) % 6 === 0 && !/\d|^(?:Yes|No)\b/.test(text) ? '' : question;
      const given = { question: asked, sources, statement: clean(text) };
      // As much evidence as its twin, or the amount would give the label away.
      const bytes = isTwin ? bytesFor({ ...given, statement: clean(previous.text) }) : undefined;
      runs.at(-1)!.push(exampleOf('written', given, label, faults, bytes));
    }
    // Beside another site's pages, or none, a true sentence is unsupported, and a pleasantry is still nothing.
    const [moved] = sample(
      item.claims.filter(
        ({ label, text }) => label === 'nothing' || (label === 'supported' && !/n't|\bnot\b/.test(text)),
      ),
      1,
      random,
    );
    if (moved && index % 2 === 0) {
      const elsewhere =
        index % 10 === 0 ? readSources([]) : sourcesOf(items[(index + (items.length >> 1)) % items.length]!);
      const given = { question: moved.question, sources: elsewhere, statement: clean(moved.text) };
      runs.push([
        moved.label === 'nothing'
          ? exampleOf('moved', given, 'nothing', [])
          : exampleOf('moved', given, 'unsupported', undefined),
      ]);
    }
    return runs;
  });
}

function contrastRuns(): Example[][] {
  type Contrast = { id: string; passage: string; claims: { text: string; label: 0 | 1; spans: Range[] }[] };
  const rows = readShared<Contrast>('data/training/contrast.jsonl').filter(({ id }) => sideOf(id) === side);
  return sample(rows, CONTRAST_PASSAGES, random).map(({ passage, claims }) => {
    const sources = readSources([passage]);
    return claims.map(({ text, label, spans }) => {
      const faults = spans.map((span) => clean(sliceOf(text, span)));
      return exampleOf(
        'contrast',
        { question: '', sources, statement: clean(text) },
        label ? 'unbacked' : 'supported',
        faults,
      );
    });
  });
}

/** Only claims whose own label is known: by spans, or because the answer is supported or is one claim. */
function publicRuns(set: string, quotas: readonly number[]): Example[][] {
  const labelled = readShared<Row>(`data/${set}.jsonl`)
    .filter(({ group }) => sideOf(group) === side)
    .flatMap((row) => {
      const claims = splitClaims(row.answer, row.question);
      if (!row.spans && row.label === 1 && claims.length > 1) return [];
      const spans = row.spans?.map((span) => span.map((at) => unitsOf(row.answer, at)) as [number, number]);
      return claims.flatMap(({ start, end, statement, denied }) => {
        const faults = spans
          ?.filter(([from, to]) => from < end - 1 && to > start + 1)
          .map(([from, to]) => clean(row.answer.slice(Math.max(from, start), Math.min(to, end))).replace(/\.$/, ''));
        const label = faults ? Number(faults.length > 0) : row.label;
        return denied ? [] : { row, statement, label, faults: label ? faults : [] };
      });
    });
  return quotas.flatMap((quota, wanted) =>
    sample(
      labelled.filter(({ label }) => label === wanted),
      quota,
      random,
    ).map(({ row, statement, faults }) => {
      const given = { question: row.question, sources: readSources([row.context]), statement };
      return [exampleOf(set, given, wanted ? 'unbacked' : 'supported', faults)];
    }),
  );
}

print(
  [...writtenRuns(), ...contrastRuns(), ...Object.entries(QUOTAS).flatMap(([set, quotas]) => publicRuns(set, quotas))],
  random,
);
