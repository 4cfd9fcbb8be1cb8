import { CHECKERS, type Examined, examineRows } from '../../bench/support/fitting.ts';
import { allRows } from '../../bench/support/grounding.ts';
import { sideOf } from '../../bench/support/held-out.ts';
import { sample, seededRandom } from '../../src/math/random.ts';
import { examine } from '../../src/verify/examine.ts';
import { caseOf } from '../../src/verify/input.ts';
import { type Written, writtenItems } from '../prepare/examples.ts';

const RAGTRUTH_ROWS = 90;
/** As many sentences as a chat answer usually has. */
const SENTENCES = 4;

/** Two sets of whole answers, as a RAG application gives them, with what the checker finds. It was trained on neither. */
export async function tuningSets(): Promise<Examined[][]> {
  const written: Examined[] = [];
  for (const item of writtenItems('tuning')) written.push(...(await answersOf(item)));
  const rows = allRows('ragtruth').filter(({ group }) => sideOf(group) === 'tuning');
  return [written, await examineRows(sample(rows, RAGTRUTH_ROWS, seededRandom(1)), 'trained')];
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
