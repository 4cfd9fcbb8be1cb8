// The rules that overrule the fitted weights. When one holds, a claim's risk is at least a half.
import { isLatin } from '../text/language.ts';
import { isNegation } from '../text/words.ts';
import type { Statement } from './evidence/sources.ts';
import type { Assessment, Finding } from './finding.ts';
import type { WordComparison } from './signals/comparison.ts';

/**
 * True when the claim is a statement of the context but for a figure, a negation or an opposite. The fitting data has
 * too few such claims to teach their weight, and paraphrase can't explain them.
 */
export function isPlainEdit({ words, nearby, missing, conflicts, flipped, opposed }: WordComparison): boolean {
  if (conflicts.some(({ isPlain }) => isPlain)) return true;
  const [source] = nearby as [Statement];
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

/** True when the model has read all of the context, and firmly finds no support. */
export function isFirmlyRejected({ sawAll, supported, nothingToCheck }: Assessment): boolean {
  return sawAll && supported + nothingToCheck < 0.05;
}

/** An English model can't vouch for new words in another script, though it often says that it can. */
export function distrustOtherScripts(finding: Finding): Finding {
  if (finding.kind !== 'weighed' || isLatin(finding.claim.statement)) return finding;
  const hasNewWords = finding.comparison.words.some(({ isMissing }) => isMissing);
  return hasNewWords ? { ...finding, isPlainlyUnbacked: true } : finding;
}
