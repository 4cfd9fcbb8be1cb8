import type { Span } from '../core/document.ts';
import { shift } from '../text/blocks.ts';
import { keyOf, quantitiesOf } from '../text/quantities.ts';
import { wordsOf } from '../text/words.ts';
import { analyse, type Statement } from './evidence/sources.ts';
import type { Finding, Inquiry } from './finding.ts';
import { isPlainEdit } from './overrides.ts';
import type { ClaimEvidence, ClaimResult } from './result.ts';
import { type RiskModel, riskOf } from './risk.ts';

interface Ruling extends Pick<ClaimResult, 'verdict' | 'reason'> {
  readonly offending?: readonly Span[];
  /** The evidence that the reason speaks of, which is listed first. */
  readonly statement?: Statement;
}

const MAX_EVIDENCE = 3;

/** Turns what was found into a verdict, with a reason that a person can check. */
export function judgeClaim(answer: string, finding: Finding, model: RiskModel): ClaimResult {
  const { start, end } = finding.claim;
  const risk = riskOf(model, finding);
  const isSupported = finding.kind === 'quoted' || risk < model.threshold;
  const ruling = isSupported ? supportFor(finding) : objectionTo(finding);
  const { verdict, offending = [], statement } = ruling;
  // Quoted words may bring their own full stop.
  const reason = ruling.reason.replace(/([.!?…]")\.$/, '$1');
  const evidence = [...new Set([...(statement ? [statement] : []), ...evidenceOf(finding, isSupported)])]
    .slice(0, MAX_EVIDENCE)
    .map(placeOf);
  const decidedBy: ClaimResult['decidedBy'] = isExact(finding) ? 'rule' : 'checker';
  const judged = { text: answer.slice(start, end), start, end, verdict, risk, reason, decidedBy, evidence, offending };
  if (!isSupported) return { ...judged, spans: offending.length > 0 ? offending : [{ start, end }] };
  const other = finding.disagreement?.statement;
  return other
    ? { ...judged, reason: `${reason} But another passage says "${other.text}"`, disputedBy: placeOf(other) }
    : judged;
}

function isExact(finding: Finding): boolean {
  if (finding.kind === 'quoted' || finding.fault || finding.sources.statements.length === 0) return true;
  return finding.isPlainlyUnbacked && isPlainEdit(finding.comparison);
}

function placeOf({ passage, start, end }: ClaimEvidence): ClaimEvidence {
  return { passage, start, end };
}

function evidenceOf(finding: Finding, isSupported: boolean): readonly ClaimEvidence[] {
  if (finding.kind === 'quoted') return finding.evidence;
  const { sources, selection, disagreement } = finding;
  const cited = selection.core.length > 0 || !isSupported ? selection.core : selection.ranked;
  const statements = cited.map((index) => sources.statements[index]!);
  if (!isSupported) return statements;
  // A further passage is chosen for any word that the first lacks, but one shared word doesn't make it a source.
  const { terms } = analyse(finding.claim.statement);
  const isSource = (one: Statement): boolean =>
    one.passage === statements[0]!.passage ||
    [...one.terms].filter((term) => terms.has(term)).length >= Math.min(2, one.terms.size);
  return statements.filter((one) => one !== disagreement?.statement && isSource(one));
}

function supportFor(finding: Finding): Ruling {
  const verdict = 'supported';
  if (finding.kind === 'quoted')
    return {
      verdict,
      reason: `The context ${finding.claim.form === 'code' ? 'has the names and values in this code' : 'says this word for word'}.`,
    };
  const { assessment, comparison, reckoning } = finding;
  const { words, missing, conflicts, flipped, opposed } = comparison;
  const differences = [
    words.filter(({ isMissing, weight }) => isMissing && weight > 0.5),
    missing,
    conflicts,
    flipped,
    opposed,
  ];
  const byWords = differences.every(({ length }) => length === 0)
    ? 'Its words and figures agree with the evidence.'
    : 'It differs from the evidence in places, but its risk is below the threshold.';
  const unsure = "The evidence doesn't plainly say this, but its risk is below the threshold.";
  const reason = !assessment ? byWords : assessment.supported >= 0.5 ? 'The evidence entails this.' : unsure;
  const sums = reckoning.workings.map(({ sum }) => sum).join('; ');
  return { verdict, reason: sums ? `${reason} Worked out: ${sums}.` : reason };
}

/** The most specific objection that the signals have. */
function objectionTo({ answer, claim, sources, comparison, reckoning, assessment, fault }: Inquiry): Ruling {
  if (sources.statements.length === 0) return { verdict: 'unsupported', reason: 'The context is empty.' };
  if (fault) return { ...fault, offending: fault.offending.map((span) => shift(span, claim.start)) };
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
  const dispute = disputed === false && !comparison.conflicts[0]?.isPlain ? 'unsupported' : 'contradicted';

  const { conflicts, opposed, flipped, missing } = comparison;
  const clash = (offending: Span[], { stated, statement }: { stated: string; statement: Statement }): Ruling => {
    return {
      verdict: dispute,
      reason: `The evidence says "${stated}", not ${quoted(offending)}.`,
      offending,
      statement,
    };
  };
  const figures = conflicts[0] ? quantities([keyOf(conflicts[0].claimed)]) : [];
  const marked = joined(answer, assessment?.spans ?? []);
  const isMarked = ({ start, end }: Span): boolean => marked.some((span) => span.start < end && span.end > start);
  const isModelsOwn = marked.length > 0 && assessment!.supported + assessment!.nothingToCheck < 0.5;
  if (figures.length > 0 && (!isModelsOwn || figures.some(isMarked))) return clash(figures, conflicts[0]!);
  if (isModelsOwn) {
    const reason = `The evidence ${dispute === 'contradicted' ? 'contradicts' : "doesn't back"} ${quoted(marked)}.`;
    return { verdict: dispute, reason, offending: marked };
  }
  const invented = assessment?.spans ? quantities(reckoning.invented.map(keyOf)) : [];
  if (invented.length > 0)
    return { verdict: 'unsupported', reason: `The context doesn't mention ${quoted(invented)}.`, offending: invented };
  if (disputed !== false) {
    const opposites = opposed[0] && !conflicts[0] ? words([opposed[0].claimed.stem]) : [];
    if (opposites.length > 0) return clash(opposites, opposed[0]!);
    const negated = words(flipped.map(({ stem }) => stem));
    const reason = `The claim and its evidence differ by a negation of ${quoted(negated)}.`;
    const statement = comparison.nearby.find(({ terms }) => flipped.some(({ stem }) => terms.has(stem)));
    if (negated.length > 0) return { verdict: dispute, reason, offending: negated, statement };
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
  // A low threshold flags claims against which there is nothing in particular.
  const reason = lacks || 'The evidence is not close enough to vouch for this.';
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
