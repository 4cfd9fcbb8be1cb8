// The text that the trained checker reads beside a claim. It was trained on this form: retrain it after a change.
import { oneLine } from '../../text/markup.ts';
import type { Sources, Statement } from '../evidence/sources.ts';

/** A long question's point is usually at its end. */
const MAX_QUESTION = 200;
const LEAST_USEFUL_BYTES = 40;

/** The question, then the most promising statements that fit in `bytes`, in the sources' order, under their headings. */
export function premiseOf(question: string, sources: Sources, ranked: readonly number[], bytes: number): string {
  const chosen = choose(sources, ranked, bytes);
  const parts = chosen.flatMap((statement, index) => {
    const previous = chosen[index - 1];
    const opensSection = previous?.section !== statement.section || previous.passage !== statement.passage;
    const leadIn = (opensSection || !previous.text.includes(statement.leadIn ?? '')) && statement.leadIn;
    const isNewLeadIn = leadIn && (opensSection || leadIn !== previous.leadIn) && !statement.section.endsWith(leadIn);
    return [opensSection && `[${statement.section}]`, isNewLeadIn && leadIn, bodyOf(statement)];
  });
  const asked = oneLine(question).slice(-MAX_QUESTION);
  return [asked && `Asked: ${asked} Sources:`, ...parts].filter(Boolean).join(' ');
}

function choose({ statements }: Sources, ranked: readonly number[], bytes: number): Statement[] {
  const chosen = new Map<string, number>();
  const sections = new Set<string>();
  let room = bytes;
  for (const index of ranked) {
    const { text, section, isHeading, bytes: own } = statements[index]!;
    const size = (isHeading ? 0 : own + 1) + (sections.has(section) ? 0 : Buffer.byteLength(section));
    if (chosen.has(`${section} ${text}`) || (size > room && chosen.size > 0)) continue;
    chosen.set(`${section} ${text}`, index);
    sections.add(section);
    room -= size;
    if (room < LEAST_USEFUL_BYTES) break;
  }
  return [...chosen.values()].sort((a, b) => a - b).map((index) => statements[index]!);
}

/** A heading is already in its section's name. The tokenizer drops line breaks, so each statement gets a full stop. */
function bodyOf({ text, isHeading }: Statement): string {
  return isHeading ? '' : text.replace(/[\p{L}\p{N}]$/u, '$&.');
}
