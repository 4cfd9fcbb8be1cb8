import type { Span } from '../core/document.ts';
import { shift } from '../text/blocks.ts';
import { keyOf, quantitiesOf } from '../text/quantities.ts';
import { wordsOf } from '../text/words.ts';
import type { Finding, Inquiry } from './finding.ts';
import { isPlainEdit } from './overrides.ts';
import type { ClaimEvidence, ClaimResult } from './result.ts';
import { type RiskModel, riskOf } from './risk.ts';

type Ruling = Pick<ClaimResult, 'verdict' | 'reason'> & { readonly offending?: readonly Span[] };

const MAX_EVIDENCE = 3;

/** Turns what was found into a verdict, with a reason that a person can check. */
export function judgeClaim(answer: string, finding: Finding, model: RiskModel): ClaimResult {
  const { start, end } = finding.claim;
  const text = answer.slice(start, end);
  const risk = riskOf(model, finding);
  const isExact = finding.kind !== 'weighed' || (finding.isPlainlyUnbacked && isPlainEdit(finding.comparison));
  const decidedBy: ClaimResult['decidedBy'] = isExact ? 'rule' : 'checker';
  const result = (evidence: readonly ClaimEvidence[], ruling: Ruling): ClaimResult => {
    const { verdict, offending = [] } = ruling;
    // Quoted words may bring their own full stop.
    const reason = ruling.reason.replace(/([.!?…]")\.$/, '$1');
    const judged = { text, start, end, verdict, risk, reason, decidedBy, evidence, offending };
    return verdict === 'supported' ? judged : { ...judged, spans: offending.length > 0 ? offending : [{ start, end }] };
  };
  if (finding.kind === 'quoted')
    return result([finding.evidence], { verdict: 'supported', reason: 'The context says this word for word.' });
  if (finding.kind === 'no-context') return result([], { verdict: 'unsupported', reason: 'The context is empty.' });

  const { sources, selection, assessment } = finding;
  const supported = risk < model.threshold;
  const cited = selection.core.length > 0 || !supported ? selection.core : selection.ranked;
  const evidence = cited.slice(0, MAX_EVIDENCE).map((index) => {
    const { passage, start, end } = sources.statements[index]!;
    return { passage, start, end };
  });
  if (!supported) return result(evidence, objectionTo(finding));
  const entailed = assessment && assessment.supported >= 0.5;
  const reason = entailed ? 'The evidence entails this.' : 'Its words and figures agree with the evidence.';
  return result(evidence, { verdict: 'supported', reason });
}

/** The most specific objection that the signals have. */
function objectionTo({ answer, claim, comparison, assessment }: Inquiry): Ruling {
  const text = answer.slice(claim.start, claim.end);
  const quantities = (keys: readonly string[]): Span[] =>
    quantitiesOf(text)
      .filter((found) => keys.includes(keyOf(found)))
      .map((span) => shift(span, claim.start));
  const words = (stems: readonly string[]): Span[] =>
    joined(
      answer,
      wordsOf(text)
        .filter(({ stem }) => stems.includes(stem))
        .map((span) => shift(span, claim.start)),
    );
  const quoted = (spans: readonly Span[]): string =>
    [...new Set(spans.map(({ start, end }) => `"${answer.slice(start, end)}"`))].slice(0, 5).join(', ');
  const disputed = assessment && assessment.contradicted >= 0.5;
  const dispute = disputed === false ? 'unsupported' : 'contradicted';

  const { conflicts, opposed, flipped, missing } = comparison;
  const clash = (offending: Span[], stated: string): Ruling => {
    return { verdict: dispute, reason: `The evidence says "${stated}", not ${quoted(offending)}.`, offending };
  };
  const figures = conflicts[0] ? quantities([keyOf(conflicts[0].claimed)]) : [];
  const marked = joined(answer, assessment?.spans ?? []);
  const isMarked = ({ start, end }: Span): boolean => marked.some((span) => span.start < end && span.end > start);
  const isModelsOwn = marked.length > 0 && assessment!.supported + assessment!.nothingToCheck < 0.5;
  if (figures.length > 0 && (!isModelsOwn || figures.some(isMarked))) return clash(figures, conflicts[0]!.stated);
  if (isModelsOwn) {
    const reason = `The evidence ${disputed ? 'contradicts' : "doesn't back"} ${quoted(marked)}.`;
    return { verdict: dispute, reason, offending: marked };
  }
  if (disputed !== false) {
    const opposites = opposed[0] && !conflicts[0] ? words([opposed[0].claimed.stem]) : [];
    if (opposites.length > 0) return clash(opposites, opposed[0]!.stated);
    const negated = words(flipped.map(({ stem }) => stem));
    const reason = `The claim and its evidence differ by a negation of ${quoted(negated)}.`;
    if (negated.length > 0) return { verdict: dispute, reason, offending: negated };
  }
  const unknown = words(
    comparison.words.filter(({ isMissing, weight }) => isMissing && weight > 0.5).map(({ stem }) => stem),
  );
  const offending = joined(
    answer,
    [...quantities(missing.map(keyOf)), ...unknown].sort((a, b) => a.start - b.start),
  );
  const lacks = offending.length > 0 ? `The context doesn't mention ${quoted(offending)}.` : '';
  if (disputed) return { verdict: 'contradicted', reason: `The evidence contradicts this. ${lacks}`.trim(), offending };
  const reason = lacks || "The context has these words, but doesn't put them together this way.";
  return { verdict: 'unsupported', reason, offending };
}

/** Merges spans that only a space, a comma or a mark within a word parts. */
function joined(text: string, spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans) {
    const last = merged.at(-1);
    if (last && /^[-'’.,/:]? ?$/.test(text.slice(last.end, span.start)))
      merged[merged.length - 1] = { ...last, end: Math.max(last.end, span.end) };
    else merged.push(span);
  }
  return merged;
}
