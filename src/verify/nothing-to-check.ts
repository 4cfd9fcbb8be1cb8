// Which sentences turn out to assert nothing. Where there is a doubt, a sentence stays a claim.
import type { ClaimChecker } from './checkers/checker.ts';
import { linksIn } from './citations/links.ts';
import type { Finding, Inquiry } from './finding.ts';
import { FINITE_VERB } from './lead-ins.ts';

const SURE = 0.6;
const MAX_TOPIC_WORDS = 3;
const OFFER =
  /^(?:(?:would|could|can|may|shall|should) (?:you|i|we)|do you (?:want|need|mean)|is there|does (?:that|this)|how|what|which|anything)\b/i;
const HOW_TO = /^(?:how|what|when|where|which|to)\b/i;

/** Asked before a model reads the claim, which may spare it that, and again after. */
export function assertsSomething(finding: Finding, { readsSentences }: ClaimChecker): boolean {
  const { form, assertion } = finding.claim;
  if (finding.kind === 'quoted') return form !== 'title' || /\d/.test(assertion);
  const { fault, isPlainlyUnbacked, reckoning, assessment } = finding;
  const hasLink = linksIn(finding.answer.slice(finding.claim.start, finding.claim.end)).length > 0;
  if (fault || hasLink || reckoning.invented.length > 0) return true;
  // The checker is unsure of bare titles, so one that has only the context's words stands unless it is contradicted.
  const isPlainTitle = form === 'title' && assessment && assessment.contradicted < 0.5 && unknownIn(finding) === 0;
  if ((!readsSentences || isPlainTitle) && namesTopic(finding)) return false;
  const { nothingToCheck = 0, supported = 0 } = assessment ?? {};
  // Between these two, nothing is at stake but whether a question or a title is listed.
  const isHarmless = form !== 'statement' && nothingToCheck > supported && nothingToCheck + supported >= SURE;
  return isPlainlyUnbacked || (nothingToCheck < SURE && !isHarmless);
}

/** A title of a few words, or an offer, with no figure and next to nothing that the context and the question lack. */
function namesTopic(inquiry: Inquiry): boolean {
  const { claim, comparison } = inquiry;
  const { form, assertion } = claim;
  const isOpen = (form === 'question' ? OFFER : HOW_TO).test(assertion) && !/ (?:that|why) \S+ \S/.test(assertion);
  if (form !== 'title' && !(form === 'question' && isOpen)) return false;
  if (/\d/.test(assertion) || comparison.flipped.length > 0 || comparison.opposed.length > 0) return false;
  const words = comparison.words.filter(({ weight }) => weight > 0.5);
  const unknown = unknownIn(inquiry);
  if (words.length <= 2) return isOpen || unknown === 0 || !FINITE_VERB.test(assertion);
  return isOpen ? unknown <= 1 : words.length <= MAX_TOPIC_WORDS && unknown === 0;
}

function unknownIn({ comparison }: Inquiry): number {
  return comparison.words.filter(({ isMissing, weight }) => isMissing && weight === 1).length;
}
