import { inSpan } from '../../core/trace.ts';

interface Decision extends Record<'zScore' | 'pValue' | 'sigma', number | null> {
  readonly hasEvidence: boolean;
  readonly refusal: string | null;
  readonly evidence: readonly unknown[];
}

export function traceSearch<Found extends { readonly hits: readonly unknown[] } | undefined>(
  retrieve: () => Promise<Found>,
): Promise<Found> {
  return inSpan('groundwire.search', retrieve, (found) => ({
    'gen_ai.operation.name': 'retrieval',
    'groundwire.candidates': found?.hits.length ?? 0,
  }));
}

export function traceGate<Decided extends Decision>(decide: () => Promise<Decided>): Promise<Decided> {
  return inSpan('groundwire.gate', decide, ({ hasEvidence, refusal, evidence, zScore, pValue, sigma }) => ({
    'groundwire.has_evidence': hasEvidence,
    'groundwire.refusal': refusal ?? undefined,
    'groundwire.passages': evidence.length,
    'groundwire.z_score': zScore ?? undefined,
    'groundwire.p_value': pValue ?? undefined,
    'groundwire.sigma': sigma ?? undefined,
  }));
}
