// Has an LLM decide the claims of a finished verification whose risk is near the threshold.
import type { CallOptions } from '../../core/call.ts';
import { messageOf } from '../../core/errors.ts';
import type { Generator } from '../../core/models.ts';
import type { Case } from '../input.ts';
import { AWAITS_JUDGE, IS_PARTIAL } from '../partial.ts';
import { type ClaimResult, summarise, type Verification } from '../result.ts';
import { findQuote } from './find-quote.ts';
import { judgePrompt, type Ruling, rulingsIn } from './prompt.ts';

export type Band = readonly [low: number, high: number];

export interface Judge extends Required<Pick<Generator, 'id' | 'complete'>> {
  /** It gets the claims with a risk between these. */
  readonly band: Band;
}

/** The rulings on more would not fit in a reply. */
const MAX_CLAIMS = 10;

/** One unit of log-odds either side, which suits a threshold anywhere: 0.27 to 0.73 around a half. */
export function bandAround(threshold: number): Band {
  const shifted = (factor: number): number => (factor * threshold) / (factor * threshold + 1 - threshold);
  return [shifted(1 / Math.E), shifted(Math.E)];
}

/** Whatever goes wrong, but for an abort, the claims keep their verdicts and the result gets a warning. */
export async function escalate(
  judge: Judge,
  input: Case,
  local: Verification,
  call: CallOptions,
): Promise<Verification> {
  const [low, high] = judge.band;
  const doubtful = local.claims.filter(({ risk, decidedBy }) => decidedBy !== 'rule' && risk > low && risk < high);
  if (doubtful.length === 0) return local;
  if (IS_PARTIAL in call) return Object.assign({ [AWAITS_JUDGE]: true }, local);

  const doubt = ({ risk }: ClaimResult): number => Math.abs(risk - local.threshold);
  const nearest = doubtful.toSorted((a, b) => doubt(a) - doubt(b)).slice(0, MAX_CLAIMS);
  const asked = doubtful.filter((claim) => nearest.includes(claim));
  const faults = new Set(asked.length < doubtful.length ? [`it reads only ${MAX_CLAIMS} claims of an answer`] : []);
  const decided = new Map<ClaimResult, ClaimResult>();
  try {
    const { text, truncated } = await judge.complete(judgePrompt(input, asked), { signal: call.signal });
    if (truncated) throw new Error('its reply reached the token limit');
    const rulings = rulingsIn(text);
    for (const [place, claim] of asked.entries()) {
      const [ruling, second] = rulings.filter((one) => one.claim === place + 1);
      const ruled = ruling && !second ? applied(ruling, claim, input.passages, judge) : 'it gave no clear ruling';
      if (typeof ruled === 'string') faults.add(ruled);
      else decided.set(claim, ruled);
    }
  } catch (error) {
    call.signal?.throwIfAborted();
    faults.add(messageOf(error).replace(/\.$/, ''));
  }
  const left = `${doubtful.length - decided.size} of ${doubtful.length}`;
  const warning = `The judge ${judge.id} left ${left} doubtful claims to the local verdict: ${[...faults].join('; ')}.`;
  const warnings = [...local.warnings, ...(faults.size > 0 ? [warning] : [])];
  return { ...local, ...summarise(local.claims.map((claim) => decided.get(claim) ?? claim)), warnings };
}

/** The claim as ruled, or why the ruling doesn't count. Its risk moves to the edge of the band, to agree with its verdict. */
function applied(
  { verdict, quotes }: Ruling,
  claim: ClaimResult,
  passages: readonly string[],
  { id, band: [low, high] }: Judge,
): ClaimResult | string {
  const evidence = quotes.flatMap((quote) => findQuote(quote, passages) ?? []);
  const isQuoted = evidence.length > 0 && evidence.length === quotes.length;
  const { spans = [{ start: claim.start, end: claim.end }], ...rest } = claim;
  const ruled = { ...rest, decidedBy: 'judge' } as const;
  if (verdict === 'supported') {
    if (!isQuoted) return 'it found support, but did not quote it from the context';
    return {
      ...ruled,
      verdict,
      risk: low,
      reason: `The judge ${id} finds this in the evidence.`,
      evidence,
      offending: [],
    };
  }
  return verdict === 'contradicted' && isQuoted
    ? {
        ...ruled,
        verdict,
        risk: high,
        reason: `The judge ${id} finds that the evidence says otherwise.`,
        evidence,
        spans,
      }
    : { ...ruled, verdict: 'unsupported', risk: high, reason: `The judge ${id} finds no support for this.`, spans };
}
