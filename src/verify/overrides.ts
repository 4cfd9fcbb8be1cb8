// The rules that overrule the fitted weights. When one holds, a claim is not supported.
import { isLatin } from '../text/language.ts';
import { keyOf, quantitiesOf } from '../text/quantities.ts';
import { isNegation } from '../text/words.ts';
import type { Claim } from './claims/split-claims.ts';
import type { Disagreement } from './exact/disagreement.ts';
import type { Reckoning } from './exact/figures.ts';
import type { Fault } from './fault.ts';
import type { Assessment, Finding, Inquiry } from './finding.ts';
import type { WordComparison } from './signals/comparison.ts';

/**
 * True when the claim is a statement of the context but for a figure, a negation or an opposite. The fitting data has
 * too few such claims to teach their weight, and paraphrase can't explain them.
 */
export function isPlainEdit({ words, nearby, missing, conflicts, flipped, opposed }: WordComparison): boolean {
  if (conflicts.some(({ isPlain }) => isPlain)) return true;
  const [source] = nearby;
  if (!source) return false;
  const isOpposed = (stem: string): boolean => opposed.some(({ claimed }) => claimed.stem === stem);
  const kept = words.filter(({ stem, weight }) => weight > 0.5 && !isOpposed(stem));
  if (kept.length === 0 || !kept.every(({ stem }) => source.terms.has(stem))) return false;
  if (conflicts.some(({ claimed }) => missing.includes(claimed))) return true;

  // With other words added or left out, a negation or an opposite may well belong to those.
  const sourceWords = source.words.filter(({ content }) => content).length;
  if (words.length > 8 || sourceWords > words.length + 2 * source.quantities.length + 2) return false;
  if (opposed.some(({ stated }) => source.words.some(({ form }) => form === stated))) return true;
  const negation = source.words.findIndex(({ form }) => isNegation(form));
  const negated = source.words.find(({ content }, index) => content && index > negation);
  return flipped.some(({ stem }) => negation < 0 || stem === negated?.stem);
}

/**
 * The trained checker is overruled only where a rule is all but always right (scripts/count-rules.ts). Negations and
 * opposites are its job, and a figure may be the result of a calculation.
 */
export function breaksRule(
  checker: { readonly check?: unknown; readonly readsSentences?: boolean },
  { form }: Claim,
  comparison: WordComparison,
  reckoning: Reckoning,
): boolean {
  const { invented, mayBeCalculated } = reckoning;
  if (invented.length > 0 && (form !== 'statement' || !checker.check)) return true;
  if (!checker.readsSentences) return isPlainEdit(comparison);
  return !mayBeCalculated && (invented.length > 0 || comparison.conflicts.some(({ isPlain }) => isPlain));
}

/** A figure with the wrong unit or bound, or one that is wrongly compared. `text` is the claim's. */
export function figureFault(text: string, { misstated }: Reckoning): Fault | undefined {
  if (!misstated) return undefined;
  const { claimed, reason, statement } = misstated;
  const offending = quantitiesOf(text).filter((one) => keyOf(one) === keyOf(claimed));
  return { verdict: 'contradicted', reason, statement, offending: offending.map(({ start, end }) => ({ start, end })) };
}

export function supersession(disagreement: Disagreement | undefined): Fault | undefined {
  if (!disagreement?.supersedes) return undefined;
  const { statement } = disagreement;
  return {
    verdict: 'contradicted',
    reason: `The context has replaced this with "${statement.text}"`,
    offending: [],
    statement,
  };
}

/** True when a bare reply passes only narrowly, and the context has no word of its question: the model may just know it. */
export function isGuess({ claim, comparison }: Inquiry, { supported }: Assessment): boolean {
  const asked = comparison.words.filter(({ weight }) => weight > 0.5 && weight < 1);
  return (
    claim.leansOn === 'question' && supported < 0.9 && asked.length > 0 && asked.every(({ isMissing }) => isMissing)
  );
}

/** An English model can't vouch for new words in another script, though it often says that it can. */
export function distrustOtherScripts(finding: Finding): Finding {
  if (finding.kind !== 'weighed' || isLatin(finding.claim.statement)) return finding;
  const hasNewWords = finding.comparison.words.some(({ isMissing }) => isMissing);
  return hasNewWords ? { ...finding, isPlainlyUnbacked: true } : finding;
}
