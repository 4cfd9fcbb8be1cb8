// Checks claims with the model that training/ makes: it reads each once, and marks the words at fault.
import type { Span } from '../../core/document.ts';
import type { MarkedToken, Marker, Marking } from '../../core/marker.ts';
import { clamp } from '../../math/statistics.ts';
import { shift } from '../../text/blocks.ts';
import { wordsOf } from '../../text/words.ts';
import { withWorkings } from '../exact/figures.ts';
import type { Assessment, Inquiry } from '../finding.ts';
import { type ClaimChecker, PAIRWISE_PROFILE } from './checker.ts';
import { premiseOf } from './premise.ts';
import { readWhole } from './read-whole.ts';
import riskModel from './trained.json' with { type: 'json' };

const EVIDENCE_BYTES = 700;
/** A word is marked when its odds of being at fault come this near, in logits, to even or to the worst word's. */
const MARK_MARGIN = 0.7;

/** Its signals have the names of an entailer's, so that a config stays valid when an option overrides its model. */
export function trainedChecker(marker: Marker): ClaimChecker {
  return {
    riskModel,
    signals: PAIRWISE_PROFILE.signals,
    language: 'English',
    readsSentences: true,
    async check(inquiries, options) {
      const markings = await readWhole(marker.id, inquiries, EVIDENCE_BYTES, (some, bytes) => {
        const pairs = some.map(({ question, sources, selection, claim, reckoning }) => {
          const premise = premiseOf(question, sources, selection.ranked, bytes);
          return [withWorkings(premise, reckoning), claim.statement] as const;
        });
        return marker.mark(pairs, options);
      });
      return inquiries.map((inquiry, index) => assessmentOf(inquiry, markings[index]!));
    },
  };
}

function assessmentOf(inquiry: Inquiry, { probabilities, tokens }: Marking): Assessment {
  const [affirmed, unbacked, denied, idle] = probabilities as [number, number, number, number];
  // A sentence with a figure from nowhere is no pleasantry, however it sounds.
  const [unsupported, nothing] = inquiry.reckoning.invented.length > 0 ? [unbacked + idle, 0] : [unbacked, idle];
  // A bare "No" is checked as the statement that it denies, and always asserts something.
  const [supported, contradicted, nothingToCheck] = inquiry.claim.denied
    ? [denied, affirmed, 0]
    : [affirmed, denied, nothing];
  const doubt = clamp(Math.log((unsupported + contradicted) / (supported + nothingToCheck)), -8, 8);
  const worst = inquiry.claim.denied ? doubt : Math.max(-8, ...tokens.map(({ logit }) => logit));
  const spans = markedWords(inquiry, tokens, Math.min(0, worst) - MARK_MARGIN);
  const signals = { doubt: doubt / 3, worstDoubt: worst / 3 };
  // The weights give each claim the leeway that spares a long answer, and a bare reply is the whole answer.
  const isRejected =
    inquiry.claim.leansOn === 'question' && supported + nothingToCheck < Math.max(unsupported, contradicted);
  return { supported, unsupported, contradicted, nothingToCheck, signals, spans, isRejected };
}

/** The model reads the claim without its markup, and perhaps after a lead-in, so words are matched from the end. */
function markedWords({ answer, claim }: Inquiry, tokens: readonly MarkedToken[], least: number): Span[] {
  const marks = new Map<string, boolean[]>();
  for (const { form, start, end } of wordsOf(claim.statement)) {
    const isMarked = tokens.some((token) => token.start < end && token.end > start && token.logit >= least);
    marks.set(form, [...(marks.get(form) ?? []), isMarked]);
  }
  return wordsOf(answer.slice(claim.start, claim.end))
    .reverse()
    .filter(({ form }) => marks.get(form)?.pop())
    .reverse()
    .map(({ start, end }) => shift({ start, end }, claim.start));
}
