import { CHECKERS, type Examined, examineRows } from '../../bench/support/fitting.ts';
import { allRows } from '../../bench/support/grounding.ts';
import { sideOf } from '../../bench/support/held-out.ts';
import { sample, seededRandom } from '../../src/math/random.ts';
import { examine } from '../../src/verify/examine.ts';
import { caseOf } from '../../src/verify/input.ts';
import { type Written, writtenItems } from '../prepare/examples.ts';

const ROWS = { ragtruth: 90, begin: 60, summedits: 60, expertqa: 60 };
/** As many sentences as a chat answer usually has. */
const SENTENCES = 4;

/** Labelled answers that the checker was not trained on, with what it finds in them. */
export async function tuningSets(): Promise<Record<string, Examined[]>> {
  const sets: Record<string, Examined[]> = { written: [] };
  for (const item of writtenItems('tuning')) sets.written!.push(...(await answersOf(item)));
  for (const [set, count] of Object.entries(ROWS)) {
    const rows = allRows(set).filter(({ group }) => sideOf(group) === 'tuning');
    sets[set] = await examineRows(sample(rows, Math.min(count, rows.length), seededRandom(1)), 'trained');
  }
  return sets;
}

/** For each wrong sentence, an answer that hides it among faithful ones, and another with no fault. */
async function answersOf({ id, passages, claims }: Written): Promise<Examined[]> {
  const cases = claims.map(({ question, text }) => caseOf({ question, answer: text, context: passages }, undefined));
  const findings = await examine(cases, CHECKERS.trained, {});
  const isWrong = (index: number): boolean => ['unsupported', 'contradicted'].includes(claims[index]!.label);
  const faithful = findings.filter((_, index) => !isWrong(index));
  const random = seededRandom(1);
  const row = { id, group: id, question: '', context: '', answer: '' };
  return findings
    .filter((_, index) => isWrong(index))
    .flatMap((wrong) => {
      const chosen = sample(faithful, Math.min(SENTENCES, faithful.length), random);
      return [
        { ...row, label: 0, findings: chosen.flat() },
        { ...row, label: 1, findings: [...wrong, ...chosen.slice(1).flat()] },
      ] as const;
    });
}
